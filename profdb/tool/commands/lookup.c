/* arcprof lookup: what a binary's block table says of an address.  */
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"
#include "profdb/sample/binary.h"
#include "profdb/sample/table.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/json.h"

#include <errno.h>
#include <inttypes.h>
#include <safe-ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t parse_address(const char *text)
{
    char *end;
    errno = 0;
    uint64_t address = strtoull(text, &end, 16);
    if (errno || !ISXDIGIT(*text) || (*end && strcmp(end, ":") != 0))
        usage_error("'%s' is not an address in hex", text);
    return address;
}

static const struct scope *caller_of(const struct table *table, const struct scope *scope)
{
    return scope->caller == GRAPH_NONE ? NULL : &table->scopes[scope->caller];
}

static void add_range(json_object *object, const struct table *table, const struct range *range)
{
    const struct scope *scope = &table->scopes[range->scope];
    json_put_count(object, "start", range->start);
    json_put_count(object, "size", range->size);
    json_put_text(object, "module", scope->unit);
    json_put_text(object, "function", table->scopes[scope->owner].name);
    if (range->block != GRAPH_NONE)
        json_put_count(object, "block", range->block);
    json_put_text(object, "file", scope->file);
    json_put_count(object, "line", range->line);
    json_object *chain = json_put_array(object, "inline_chain");
    for (uint32_t line = range->line; scope;
         line = scope->call_line, scope = caller_of(table, scope)) {
        json_object *frame = json_add_object(chain);
        char *demangled = source_name(scope->name);
        json_put_text(frame, "name", scope->name);
        json_put_text(frame, "demangled", demangled);
        json_put_text(frame, "file", scope->file);
        json_put_count(frame, "line", line);
        free(demangled);
    }
}

static void print_range(const struct table *table, const struct range *range)
{
    const struct scope *scope = &table->scopes[range->scope];
    char *name = source_name(table->scopes[scope->owner].name);
    if (range->block != GRAPH_NONE)
        printf("block %" PRIu32 " of ", range->block);
    printf("%s, in module %s (%" PRIu32 " bytes from %#" PRIx64 ")\n", name, scope->unit,
           range->size, range->start);
    free(name);
    const char *relation = "";
    for (uint32_t line = range->line; scope;
         line = scope->call_line, scope = caller_of(table, scope)) {
        name = source_name(scope->name);
        printf("  %s%s  %s:%" PRIu32 "\n", relation, name, scope->file, line);
        relation = "inlined into ";
        free(name);
    }
}

/* LIST is null for text.  RANGE is null if the table does not cover ADDRESS.  */
static void answer(json_object *list, const struct table *table, uint64_t address,
                   const struct range *range)
{
    if (list) {
        json_object *object = json_add_object(list);
        json_put_count(object, "address", address);
        if (range)
            add_range(object, table, range);
        return;
    }
    printf("%#" PRIx64 ": ", address);
    if (range)
        print_range(table, range);
    else
        puts("not in the table");
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"all", no_argument, NULL, 'a'}, {"json", no_argument, NULL, 'j'}, HELP_OPTION, {0}};
    bool all = false, json = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;)
        *(option == 'a' ? &all : &json) = true;
    char **operands = take_operands(argc, argv, all ? 1 : 2, all ? 1 : argc);
    for (char **operand = operands + 1; *operand; operand++)
        parse_address(*operand);

    struct binary binary;
    char *error;
    if (!binary_open(&binary, operands[0], BINARY_TABLE, &error) ||
        !binary_require_table(&binary, &error))
        die("%s", error);
    const struct table *table = &binary.table;
    json_object *root = json_object_new_object();
    json_object *list = json ? json_put_array(root, "addresses") : NULL;
    for (uint32_t s = 0; all && s < table->n_machine_blocks; s++)
        for (uint32_t i = 0; i < table->machine_blocks[s].n_ranges; i++) {
            const struct range *range = &table->ranges[table->machine_blocks[s].first_range + i];
            if (range->size)
                answer(list, table, range->start, range);
        }
    unsigned n_missing = 0;
    for (char **operand = operands + 1; *operand; operand++) {
        uint64_t address = parse_address(*operand);
        const struct machine_block *machine_block = table_machine_block_at(table, address);
        answer(list, table, address,
               machine_block ? table_range_at(table, machine_block, address) : NULL);
        n_missing += !machine_block;
    }
    if (json)
        json_print(root);
    else
        json_object_put(root);
    binary_close(&binary);
    return n_missing ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command lookup_command = {
    "lookup", "[--json] BINARY ADDRESS...\n       arcprof lookup [--json] --all BINARY",
    "Give the module, function, block, inline chain and line of an address",
    "  ADDRESS  in hex, as nm and objdump print it: without the load address of a PIE or a "
    "library\n"
    "  --all    every range of the block table\n"
    "  --json   the same as one object\n\n"
    "The line is that of the range's first instruction.  The status is 1 if an address is not in\n"
    "the table.\n",
    run};
