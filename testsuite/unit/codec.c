/* Numbers, strings and records as bytes: round trips, and bytes that no encoder wrote.  */
#include "profdb/counters/solve.h"
#include "profdb/store/codec.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-record.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAME_SIZE = 8, /* A record's size and CRC.  */
    N_SEEDS = 2000
};

#define READER(literal) reader_of(literal, sizeof(literal) - 1)

static void numbers_survive(struct check *check)
{
    for (unsigned bit = 0; bit < 64; bit++) {
        uint64_t power = UINT64_C(1) << bit, ones = power | (power - 1);
        struct writer writer = {0};
        put_number(&writer, power);
        CHECK_EQUAL(check, writer.size, bit / 7 + 1);
        put_number(&writer, ones);

        struct reader reader = reader_of(writer.data, writer.size);
        CHECK_EQUAL(check, get_number(&reader), power);
        CHECK_EQUAL(check, get_number(&reader), ones);
        CHECK(check, !reader.failed && reader_left(&reader) == 0);
        free(writer.data);
    }
}

static void bad_primitives_fail(struct check *check)
{
    struct reader unfinished = READER("\x80"), short_word = READER("abc");
    struct reader over_64_bits = READER("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02");
    struct reader over_32_bits = READER("\x80\x80\x80\x80\x10");
    struct reader long_list = READER("\3ab"), null_inside = READER("\3a\0b");

    get_number(&unfinished);
    CHECK(check, unfinished.failed);
    CHECK(check, get_word(&short_word, 4) == 0 && short_word.failed);
    CHECK(check, get_number(&over_64_bits) == 0 && over_64_bits.failed);
    CHECK(check, get_number32(&over_32_bits) == 0 && over_32_bits.failed);
    CHECK(check, get_length(&long_list) == 0 && long_list.failed);
    free(get_string(&null_inside));
    CHECK(check, null_inside.failed);
}

static struct record sample_record(struct rng *rng)
{
    uint64_t unit = rng_next(rng);
    struct record record = random_record(rng_next(rng), "_Z4leafi", unit);
    random_metadata(&record, rng);
    return record;
}

static void counts_survive(struct check *check)
{
    struct rng rng = {check->seed};
    struct record record = sample_record(&rng), copy;
    struct writer writer = {0};

    random_walks(&record.graph, &rng, rng_below(&rng, 4), WALK_LEAKS | WALK_CUTS);
    record_scale(&record, UINT64_C(1) << rng_below(&rng, 64));
    record.flags = rng_one_in(&rng, 4) ? RECORD_REPAIRED : 0;
    record_encode(&writer, &record, NULL);

    struct reader reader = reader_of(writer.data, writer.size);
    if (CHECK(check, record_decode(&reader, &copy, NULL) == NULL)) {
        CHECK(check, same_record(&copy, &record));
        CHECK_EQUAL(check, record_checksum(&copy), record.checksum);
        CHECK_EQUAL(check, reader_left(&reader), 0);
        record_free(&copy);
    }
    record_free(&record);
    free(writer.data);
}

static void plans_survive(struct check *check)
{
    struct rng rng = {check->seed};
    struct record record = sample_record(&rng), copy;
    struct plan plan, plan_copy;
    struct writer writer = {0};

    plan_counters(&plan, &record.graph);
    record_encode(&writer, &record, &plan);

    struct reader reader = reader_of(writer.data, writer.size);
    if (CHECK(check, record_decode(&reader, &copy, &plan_copy) == NULL)) {
        CHECK(check, same_record(&copy, &record));
        for (uint32_t b = 0; b < copy.graph.n_blocks; b++)
            CHECK_EQUAL(check, copy.graph.blocks[b].flags, record.graph.blocks[b].flags);
        if (CHECK_EQUAL(check, plan_copy.n_counters, plan.n_counters))
            for (uint32_t i = 0; i < plan.n_counters; i++)
                CHECK_EQUAL(check, plan_copy.links[i], plan.links[i]);
        record_free(&copy);
        plan_free(&plan_copy);
    }
    record_free(&record);
    plan_free(&plan);
    free(writer.data);
}

/* Makes the frame fit the body again, so that only the decoder's own checks are left.  */
static void reframe(struct writer *writer)
{
    size_t size = writer->size;
    writer->size = 0;
    put_word(writer, size - FRAME_SIZE, 4);
    put_word(writer, bytes_crc(writer->data + FRAME_SIZE, size - FRAME_SIZE), 4);
    writer->size = size;
}

static bool is_malformed(const struct writer *writer, bool with_plan)
{
    struct reader reader = reader_of(writer->data, writer->size);
    struct record record;
    struct plan plan = {0};
    const char *fault = record_decode(&reader, &record, with_plan ? &plan : NULL);
    record_free(&record);
    plan_free(&plan);
    return fault && strstr(fault, "malformed");
}

static void wrong_sections_are_refused(struct check *check)
{
    struct rng rng = {1};
    struct record record = sample_record(&rng);
    struct writer planned = {0}, counted = {0};
    struct plan plan;

    random_walks(&record.graph, &rng, 3, 0);
    plan_counters(&plan, &record.graph);
    record_encode(&planned, &record, &plan);
    record_encode(&counted, &record, NULL);
    CHECK(check, is_malformed(&planned, false));
    CHECK(check, is_malformed(&counted, true));

    /* Section 7, of one byte.  To skip it would lose data in a merge.  */
    put_bytes(&counted, "\7\1x", 3);
    reframe(&counted);
    CHECK(check, is_malformed(&counted, false));

    counted.size = FRAME_SIZE;
    reframe(&counted);
    CHECK(check, is_malformed(&counted, false));

    record_free(&record);
    plan_free(&plan);
    free(planned.data);
    free(counted.data);
}

static void check_fit_for_use(struct check *check, struct record *record, const struct plan *plan,
                              struct rng *rng)
{
    if (!CHECK(check, graph_is_well_formed(&record->graph)))
        return;
    for (uint32_t i = 0; i < record->n_inlinees; i++)
        for (uint32_t k = 0; k < record->inlinees[i].n_blocks; k++)
            CHECK(check, record->inlinees[i].blocks[k] < record->graph.n_blocks);
    if (!plan)
        return;
    uint64_t *values = XNEWVEC(uint64_t, plan->n_counters);
    for (uint32_t i = 0; i < plan->n_counters; i++)
        values[i] = rng_below(rng, 1000);
    solve_counts(&record->graph, plan, values);
    CHECK_EQUAL(check, first_unsound_block(&record->graph, true), GRAPH_NONE);
    free(values);
}

/* Some changes give another valid record; whatever is accepted must be safe to work on.  */
static void changed_bodies_are_safe(struct check *check)
{
    struct rng rng = {check->seed};
    struct record record = sample_record(&rng);
    struct plan plan, *maybe_plan = check->seed % 2 ? &plan : NULL;
    struct writer writer = {0};

    random_walks(&record.graph, &rng, 3, 0);
    plan_counters(&plan, &record.graph);
    record_encode(&writer, &record, maybe_plan);
    record_free(&record);
    plan_free(&plan);

    for (unsigned round = 0; round < 30; round++) {
        uint8_t *byte = &writer.data[FRAME_SIZE + rng_below(&rng, writer.size - FRAME_SIZE)];
        uint8_t sound = *byte;
        *byte = rng_one_in(&rng, 2) ? rng_below(&rng, 8) : rng_below(&rng, 256);
        reframe(&writer);
        struct reader reader = reader_of(writer.data, writer.size);
        if (record_decode(&reader, &record, maybe_plan) == NULL) {
            check_fit_for_use(check, &record, maybe_plan, &rng);
            record_free(&record);
            plan_free(&plan);
        }
        *byte = sound;
    }
    free(writer.data);
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "numbers of every width survive", numbers_survive);
    check_run(&suite, "bad numbers and strings fail", bad_primitives_fail);
    check_run_seeds(&suite, "a record with counts survives", counts_survive, N_SEEDS);
    check_run_seeds(&suite, "a record with a plan survives", plans_survive, N_SEEDS);
    check_run(&suite, "wrong sections are refused", wrong_sections_are_refused);
    check_run_seeds(&suite, "changed bodies are refused or safe", changed_bodies_are_safe, N_SEEDS);
    return check_exit_status(&suite);
}
