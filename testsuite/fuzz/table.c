/* A block table, as the sizes of its first three sections and then all four; and samples in it.  */
#include "profdb/sample/module.h"
#include "testsuite/fuzz/harness.h"

#include <stdlib.h>

enum {
    CODE_SIZE = 1 << 16
};

static void sample_all(struct module *module, bool has_stacks)
{
    const struct table *table = &module->binary.table;
    for (uint32_t i = 0; i < table->n_machine_blocks; i++) {
        const struct machine_block *machine_block = &table->machine_blocks[i];
        const struct machine_block *next =
            &table->machine_blocks[(i + 1) % table->n_machine_blocks];
        table_range_at(table, machine_block, machine_block->end - 1);
        module_add_sample(module, machine_block->start, 1000.0 * (i % 7), has_stacks);
        if (has_stacks) {
            module_add_run(module, machine_block->start, next->end - 1, 100);
            module_add_branch(module, machine_block->end - 1, module, next->start, 100);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reader input = reader_of(data, size);
    uint64_t graphs_size = get_word(&input, 2), shared_size = get_word(&input, 2);
    uint64_t scopes_size = get_word(&input, 2);
    struct table_sections sections = {.address_size = 8, .code_start = 1, .code_end = CODE_SIZE};
    sections.graphs = get_part(&input, graphs_size);
    sections.shared = get_part(&input, shared_size);
    sections.scopes = get_part(&input, scopes_size);
    sections.ranges = input;

    struct binary binary = {0};
    if (!table_decode(&binary.table, sections) && binary.table.n_machine_blocks) {
        struct module *module = module_create(&binary);
        struct profile profile = {0};
        sample_all(module, size % 2);
        module_estimate(module, &profile);
        check_round_trip(&profile);
        module_free(module);
    }
    table_free(&binary.table);
    return 0;
}
