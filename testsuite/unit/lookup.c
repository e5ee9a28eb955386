/* Finding each function's record after edits, moves and renames.  Each example is a profiled
   program, one unit of a later version, and the record that each of its functions should get.  */
#include "profdb/store/lookup.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-record.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FUNCTIONS = 4,
    /* Shapes from this one up have too few blocks to identify a function.  */
    TINY = 100
};

struct function {
    const char *name;
    uint64_t shape;
    const char *calls;
    uint64_t unit;    /* 0 for a global name.  */
    const char *file; /* By default, "a.c".  */
    uint64_t company; /* Seeds the other names in its unit; 0 if there are none.  */
    uint64_t graph;   /* Seeds its graph; by default the shape does.  */
    uint64_t inlined; /* The shape of its callee, if that was inlined.  */

    /* In the profile, the entry count.  In the unit, that of the record that it should get.  */
    uint64_t count;
    enum verdict verdict;
    const char *blames; /* The inlined callee that should be found edited.  */
};

#define EXACT(n) .verdict = VERDICT_EXACT, .count = n
#define INLINED(n) .verdict = VERDICT_INLINED, .count = n
#define STALE(n) .verdict = VERDICT_STALE, .count = n
#define UNKNOWN .verdict = VERDICT_UNKNOWN

/* clang-format off */
static const struct example {
    const char *name;
    struct function profile[MAX_FUNCTIONS], unit[MAX_FUNCTIONS];
} examples[] = {
    {"unchanged, edited and new functions",
     {{"f", 1, .count = 1}, {"g", 2, .count = 2}},
     {{"f", 1, EXACT(1)}, {"g", 3, STALE(2)}, {"h", 4, UNKNOWN}}},
    {"an empty profile has nothing",
     {{0}},
     {{"f", 1, UNKNOWN}}},
    {"another graph of the same source is not stale",
     {{"f", 1, .count = 1}},
     {{"f", 1, .graph = 9, INLINED(1)}}},
    {"the unchanged one of two bodies wins",
     {{"f", 1, .count = 1}, {"f", 2, .count = 900}},
     {{"f", 1, EXACT(1)}}},
    {"the nearer of two stale bodies wins",
     {{"f", 1, .count = 1}, {"f", 2, .count = 900}},
     {{"f", 3, .graph = 1, STALE(1)}}},
    {"the heavier of two equally stale bodies wins",
     {{"f", 1, .graph = 9, .count = 1}, {"f", 2, .graph = 9, .count = 900}},
     {{"f", 3, .graph = 9, STALE(900)}}},

    {"a global function may move and change",
     {{"f", 1, .company = 1, .count = 1}},
     {{"f", 2, .file = "b.c", .company = 2, STALE(1)}}},
    {"local namesakes keep their own counts",
     {{"f", 1, .unit = 5, .count = 1}, {"f", 1, .unit = 7, .count = 900}},
     {{"f", 1, .unit = 5, EXACT(1)}}},
    {"an edited local function ignores its old twin",
     {{"f", 1, .unit = 5, .company = 1, .count = 1},
      {"f", 2, .unit = 7, .file = "b.c", .company = 2, .count = 900}},
     {{"f", 2, .unit = 5, .company = 1, STALE(1)}}},
    {"a changed unit is known by its other names",
     {{"f", 1, .unit = 5, .company = 1, .count = 1},
      {"f", 1, .unit = 7, .file = "b.c", .company = 2, .count = 900}},
     {{"f", 2, .unit = 9, .file = "c.c", .company = 1, STALE(1)}}},
    {"a changed unit is known by its file",
     {{"f", 1, .unit = 5, .file = "old/a.c", .company = 1, .count = 1}},
     {{"f", 2, .unit = 9, .file = "new/a.c", .company = 3, STALE(1)}}},
    {"an unchanged local function may move",
     {{"f", 1, .unit = 5, .company = 1, .count = 1}},
     {{"f", 1, .unit = 9, .file = "b.c", .company = 2, EXACT(1)}}},
    {"a stranger's local function is not stale",
     {{"f", 1, .unit = 5, .company = 1, .count = 1}},
     {{"f", 2, .unit = 9, .file = "b.c", .company = 2, UNKNOWN}}},
    {"units with no other names are not related",
     {{"f", 1, .unit = 5, .count = 1}},
     {{"f", 2, .unit = 9, .file = "b.c", UNKNOWN}}},
    {"two strangers' twins are ambiguous",
     {{"f", 1, .unit = 5, .file = "b.c", .company = 1, .count = 1},
      {"f", 1, .unit = 7, .file = "c.c", .company = 1, .count = 900}},
     {{"f", 1, .unit = 9, .company = 2, UNKNOWN}}},

    {"a rename is found by shape",
     {{"old", 1, .count = 1}},
     {{"new", 1, EXACT(1)}}},
    {"a recursive function may be renamed",
     {{"old", 1, "old", .count = 1}},
     {{"new", 1, "new", EXACT(1)}}},
    {"a copy is not a rename",
     {{"f", 1, .count = 1}},
     {{"f", 1, EXACT(1)}, {"copy", 1, UNKNOWN}}},
    {"a shape that two functions had is ambiguous",
     {{"f", 1, .count = 1}, {"g", 1, .count = 2}},
     {{"new", 1, UNKNOWN}}},
    {"a distinctive shape is followed to another unit",
     {{"old", 1, .company = 1, .count = 1}, {"get", TINY, .company = 1, .count = 2}},
     {{"new", 1, .file = "b.c", .company = 2, EXACT(1)},
      {"put", TINY, .file = "b.c", .company = 2, UNKNOWN}}},
    {"a caller shows which twin was renamed",
     {{"f", 1, "old", .count = 1}, {"old", 2, .count = 2}, {"twin", 2, .count = 3}},
     {{"f", 1, "new", EXACT(1)}, {"new", 2, EXACT(2)}}},
    {"a callee may be renamed and edited at once",
     {{"f", 1, "old", .count = 1}, {"old", 2, .count = 2}},
     {{"f", 1, "new", EXACT(1)}, {"new", 3, STALE(2)}}},
    {"renames are followed down the calls",
     {{"a", 1, "b", .count = 1}, {"b", 2, "c", .count = 2}, {"c", 3, .count = 3}},
     {{"x", 1, "y", EXACT(1)}, {"y", 2, "z", EXACT(2)}, {"z", 4, STALE(3)}}},
    {"a callee in another unit may be renamed",
     {{"f", 1, "old", .count = 1}, {"old", 2, .file = "b.c", .count = 2}},
     {{"f", 1, "new", EXACT(1)}}},
    {"calling another known function is an edit",
     {{"f", 1, "g", .count = 1}, {"g", 2, .count = 2}, {"h", 3, .count = 3}},
     {{"f", 1, "h", STALE(1)}, {"h", 3, EXACT(3)}}},
    {"calling another library function is an edit",
     {{"f", 1, "malloc", .count = 1}},
     {{"f", 1, "calloc", STALE(1)}}},
    {"a callee that is still here was not renamed",
     {{"f", 1, "g", .count = 1}, {"g", 2, .count = 2}},
     {{"f", 1, "new", STALE(1)}, {"g", 2, EXACT(2)}, {"new", 3, UNKNOWN}}},

    {"an unchanged inlinee is not blamed",
     {{"f", 1, "g", .inlined = 2, .count = 1}},
     {{"f", 1, "g", EXACT(1)}, {"g", 2, UNKNOWN}}},
    {"an edited inlinee is blamed for its caller's graph",
     {{"f", 1, "g", .inlined = 2, .count = 1}},
     {{"f", 1, "g", .graph = 9, INLINED(1), .blames = "g"}, {"g", 3, UNKNOWN}}},
    {"a renamed inlinee is not blamed",
     {{"f", 1, "old", .inlined = 2, .count = 1}},
     {{"f", 1, "new", EXACT(1)}, {"new", 2, UNKNOWN}}},
    {"a renamed and edited inlinee is blamed",
     {{"f", 1, "old", .inlined = 2, .count = 1}},
     {{"f", 1, "new", .graph = 9, INLINED(1), .blames = "new"}, {"new", 3, UNKNOWN}}},
};
/* clang-format on */

/* Of N_NAMES consecutive names.  */
static struct sketch sketch_of(uint64_t first_name, unsigned n_names)
{
    struct sketch sketch = {0};
    uint64_t minima[SKETCH_SIZE];
    memset(minima, 0xff, sizeof minima);
    for (unsigned i = 0; i < n_names; i++)
        sketch_add(&sketch, minima, first_name + i);
    return sketch;
}

static struct record make_record(const struct function *function)
{
    struct rng rng = {function->graph ? function->graph : function->shape};
    struct record record = {.name = xstrdup(function->name),
                            .unit = function->unit,
                            .source = {function->shape, function->calls != NULL, XNEW(uint64_t)},
                            .file = xstrdup(function->file ? function->file : "a.c"),
                            .sketch =
                                sketch_of(function->company << 32, function->company ? 9 : 0)};

    if (function->calls)
        record.source.callees[0] = name_hash(function->calls);
    if (function->inlined) {
        record.n_inlinees = 1;
        record.inlinees = XCNEW(struct inlinee);
        record.inlinees->name = name_hash(function->calls);
        record.inlinees->source.shape = function->inlined;
    }
    random_graph(&record.graph, &rng, function->shape >= TINY ? 3 : 12);
    record.checksum = record_checksum(&record);
    return record;
}

static struct writer make_database(const struct function *functions)
{
    struct profile profile = {0};
    for (size_t i = 0; i < MAX_FUNCTIONS && functions[i].name; i++) {
        struct record record = make_record(&functions[i]);
        record.graph.arcs[0].count = functions[i].count;
        record.graph.blocks[GRAPH_FIRST_BLOCK].count = functions[i].count;
        profile_add(&profile, &record);
    }
    return finish_profile(&profile);
}

struct compile {
    size_t n_functions;
    struct record functions[MAX_FUNCTIONS];
    struct definition definitions[MAX_FUNCTIONS];
    struct finding findings[MAX_FUNCTIONS];
    struct merged database;
    struct renames renames;
};

static int by_name(const void *left, const void *right)
{
    const struct definition *a = left, *b = right;
    return (a->name > b->name) - (a->name < b->name);
}

/* Returns false, with nothing to free, if the database's header is damaged.  */
static bool compile_unit(struct compile *compile, const struct function *unit,
                         const struct writer *file)
{
    char *error = NULL;
    if (!merged_open(&compile->database, "app.profdb", file->data, file->size, &error)) {
        free(error);
        return false;
    }
    size_t n = 0;
    for (; n < MAX_FUNCTIONS && unit[n].name; n++) {
        compile->functions[n] = make_record(&unit[n]);
        compile->definitions[n] =
            (struct definition){name_hash(unit[n].name), compile->functions[n].source, 0, false};
    }
    compile->n_functions = n;
    qsort(compile->definitions, n, sizeof *compile->definitions, by_name);
    renames_init(&compile->renames, &compile->database, compile->definitions, n);
    lookup_functions(&compile->renames, compile->functions, n, compile->findings);
    return true;
}

static void compile_free(struct compile *compile)
{
    for (size_t i = 0; i < compile->n_functions; i++) {
        record_free(&compile->functions[i]);
        record_free(&compile->findings[i].record);
    }
    free(compile->renames.error);
    renames_free(&compile->renames);
}

static void check_findings(struct check *check, struct compile *compile,
                           const struct function *unit)
{
    for (size_t i = 0; i < compile->n_functions; i++) {
        const struct finding *finding = &compile->findings[i];
        const struct record *record = &finding->record;
        uint64_t count = finding->verdict == VERDICT_UNKNOWN ? 0 : record_entry_count(record);
        check_that(check, finding->verdict == unit[i].verdict && count == unit[i].count,
                   "%s has verdict %d and count %" PRIu64, unit[i].name, finding->verdict, count);

        const struct definition *blamed =
            record->n_inlinees ? lookup_edited_inlinee(&compile->renames, record, record->inlinees)
                               : NULL;
        CHECK_EQUAL(check, blamed ? blamed->name : 0,
                    unit[i].blames ? name_hash(unit[i].blames) : 0);
    }
}

static void run_example(struct check *check)
{
    const struct example *example = examples;
    while (example->name != check->name)
        example++;
    struct writer file = make_database(example->profile);
    struct compile compile;

    if (CHECK(check, compile_unit(&compile, example->unit, &file))) {
        check_findings(check, &compile, example->unit);
        CHECK(check, compile.renames.error == NULL);
        compile_free(&compile);
    }
    free(file.data);
}

/* Damage must never pass for a function that is new, edited or renamed.  */
static void damage_is_never_silent(struct check *check)
{
    for (const struct example *example = examples; example < examples + ARRAY_SIZE(examples);
         example++) {
        struct writer file = make_database(example->profile);
        for (size_t i = 0; i < file.size; i++) {
            struct compile compile;
            file.data[i] ^= 1 << i % 8;
            if (compile_unit(&compile, example->unit, &file)) {
                if (!compile.renames.error)
                    check_findings(check, &compile, example->unit);
                compile_free(&compile);
            }
            file.data[i] ^= 1 << i % 8;
        }
        free(file.data);
    }
}

/* Two units of 30 names, of which they share SHARED; in thousandths.  */
static uint64_t mean_agreement(unsigned shared)
{
    uint64_t sum = 0;
    for (uint64_t trial = 0; trial < 1000; trial++) {
        struct sketch a = sketch_of(trial << 32, 30),
                      b = sketch_of((trial << 32) + 30 - shared, 30);
        sum += sketch_agreement(&a, &b);
    }
    return sum / SKETCH_SIZE;
}

static void sketches_estimate_overlap(struct check *check)
{
    CHECK_EQUAL(check, mean_agreement(30), 1000);
    CHECK_RANGE(check, mean_agreement(20), 480, 520);
    CHECK_RANGE(check, mean_agreement(0), 0, 10);
}

int main(void)
{
    struct check_suite suite = {0};

    for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
        check_run(&suite, examples[i].name, run_example);
    check_run(&suite, "damage never changes a finding in silence", damage_is_never_silent);
    check_run(&suite, "sketches estimate the overlap of units", sketches_estimate_overlap);
    return check_exit_status(&suite);
}
