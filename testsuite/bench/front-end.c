/* A QEMU plugin that follows a processor's front end through one run: the branches that it takes,
   and its misses in an instruction cache and an instruction TLB.

     qemu-x86_64 -plugin front-end.so,report=FILE PROGRAM...

   The report has a line "NAME COUNT" for each total, then "line OFFSET INSTRUCTIONS" for each
   cache line of the executable that ran.  Only the first thread is followed.  */
#include "qemu-plugin.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int qemu_plugin_version = 1;

enum {
    LINE_BITS = 6,
    PAGE_BITS = 12,
    CACHE_WAYS = 8,
    CACHE_SETS = 64, /* 32 KiB.  */
    TLB_ENTRIES = 64 /* Fully associative, as AMD's are.  */
};

/* Instructions that QEMU translated together.  Only the last can be a branch.  */
struct stretch {
    struct stretch *next;
    uint64_t executions, end;
    size_t n_instructions;
    uint64_t addresses[];
};

static struct stretch *stretches;
static const char *report_path;
static uint64_t code_start, code_end;
static uint64_t cache[CACHE_SETS][CACHE_WAYS], tlb[TLB_ENTRIES];
static uint64_t instructions, taken_branches, cache_misses, tlb_misses;

/* Makes TAG the most recently used of SET.  */
static bool misses(uint64_t *set, unsigned n_ways, uint64_t tag)
{
    uint64_t moved = tag;
    for (unsigned way = 0; way < n_ways; way++) {
        uint64_t found = set[way];
        set[way] = moved;
        if (found == tag)
            return false;
        moved = found;
    }
    return true;
}

static void execute(unsigned thread, void *data)
{
    static uint64_t last_instruction, last_end;
    struct stretch *stretch = data;
    uint64_t start = stretch->addresses[0], last = stretch->end - 1;
    /* QEMU runs a repeated string instruction as a loop.  */
    if (thread != 0 || start == last_instruction)
        return;
    stretch->executions++;
    instructions += stretch->n_instructions;
    taken_branches += start != last_end;
    last_instruction = stretch->addresses[stretch->n_instructions - 1];
    last_end = stretch->end;
    for (uint64_t line = start >> LINE_BITS; line <= last >> LINE_BITS; line++)
        cache_misses += misses(cache[line % CACHE_SETS], CACHE_WAYS, line);
    for (uint64_t page = start >> PAGE_BITS; page <= last >> PAGE_BITS; page++)
        tlb_misses += misses(tlb, TLB_ENTRIES, page);
}

static void translate(uint64_t plugin, struct qemu_plugin_tb *block)
{
    (void)plugin;
    code_start = qemu_plugin_start_code();
    code_end = qemu_plugin_end_code();
    size_t count = qemu_plugin_tb_n_insns(block);
    struct stretch *stretch = malloc(sizeof *stretch + count * sizeof(uint64_t));
    *stretch = (struct stretch){.next = stretches, .n_instructions = count};
    for (size_t i = 0; i < count; i++) {
        const struct qemu_plugin_insn *instruction = qemu_plugin_tb_get_insn(block, i);
        stretch->addresses[i] = qemu_plugin_insn_vaddr(instruction);
        stretch->end = stretch->addresses[i] + qemu_plugin_insn_size(instruction);
    }
    stretches = stretch;
    qemu_plugin_register_vcpu_tb_exec_cb(block, execute, 0, stretch);
}

static void write_report(uint64_t plugin, void *unused)
{
    (void)plugin;
    (void)unused;
    uint64_t first = code_start >> LINE_BITS, n_lines = (code_end >> LINE_BITS) - first + 1;
    uint64_t *lines = calloc(n_lines, sizeof *lines);
    for (const struct stretch *stretch = stretches; stretch; stretch = stretch->next)
        for (size_t i = 0; i < stretch->n_instructions; i++)
            if (stretch->addresses[i] >= code_start && stretch->addresses[i] < code_end)
                lines[(stretch->addresses[i] >> LINE_BITS) - first] += stretch->executions;

    FILE *report = fopen(report_path, "w");
    if (!report) {
        perror(report_path);
        abort();
    }
    fprintf(report,
            "instructions %" PRIu64 "\ntaken_branches %" PRIu64 "\ncache_misses %" PRIu64
            "\ntlb_misses %" PRIu64 "\n",
            instructions, taken_branches, cache_misses, tlb_misses);
    for (uint64_t i = 0; i < n_lines; i++)
        if (lines[i])
            fprintf(report, "line %" PRIu64 " %" PRIu64 "\n", i << LINE_BITS, lines[i]);
    fclose(report);
    free(lines);
}

int qemu_plugin_install(uint64_t plugin, const void *about, int argc, char **argv)
{
    (void)about;
    static const char key[] = "report=";
    if (argc != 1 || strncmp(argv[0], key, strlen(key)) != 0)
        return 1;
    report_path = strdup(argv[0] + strlen(key));
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, translate);
    qemu_plugin_register_atexit_cb(plugin, write_report, NULL);
    return 0;
}
