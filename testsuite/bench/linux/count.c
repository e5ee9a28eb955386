/* A QEMU plugin that counts a kernel's work on one x86-64 processor, between two CPUID instructions
   of a user's program that carry a REX.W prefix.

     qemu-system-x86_64 -plugin count.so,report=FILE ...  */
#include "../qemu-plugin.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int qemu_plugin_version = 1;

/* Instructions that QEMU translated together.  Only the last can be a branch.  */
struct stretch {
    uint64_t start, last, end, n_instructions;
    bool is_mark, ends_indirectly;
};

static const char *report_path;
static uint64_t instructions, taken_branches, indirect_branches;

static void execute(unsigned processor, void *data)
{
    static bool is_counting;
    static const struct stretch *previous;
    const struct stretch *stretch = data;
    (void)processor;
    is_counting ^= stretch->is_mark;
    /* QEMU runs a repeated string instruction as a loop.  */
    if (is_counting && (int64_t)stretch->start < 0 && stretch->start != previous->last) {
        instructions += stretch->n_instructions;
        taken_branches += stretch->start != previous->end;
        indirect_branches += stretch->ends_indirectly;
    }
    previous = stretch;
}

/* A call or jump through a register or memory.  */
static bool is_indirect(const unsigned char *code, size_t size)
{
    size_t rex = (code[0] & 0xf0) == 0x40;
    unsigned kind = size > rex + 1 ? code[rex + 1] >> 3 & 7 : 0;
    return code[rex] == 0xff && (kind == 2 || kind == 4);
}

/* It stores the target over its return address.  */
static bool starts_retpoline(const unsigned char *code, size_t size)
{
    return size == 4 && code[1] == 0x89 && (code[2] & 0xc7) == 4 && code[3] == 0x24;
}

static void translate(uint64_t plugin, struct qemu_plugin_tb *block)
{
    (void)plugin;
    struct stretch *stretch = calloc(1, sizeof *stretch);
    stretch->n_instructions = qemu_plugin_tb_n_insns(block);
    bool is_retpoline = false;
    for (size_t i = 0; i < stretch->n_instructions; i++) {
        const struct qemu_plugin_insn *instruction = qemu_plugin_tb_get_insn(block, i);
        const unsigned char *code = qemu_plugin_insn_data(instruction);
        size_t size = qemu_plugin_insn_size(instruction);
        stretch->last = qemu_plugin_insn_vaddr(instruction);
        stretch->start = i ? stretch->start : stretch->last;
        stretch->end = stretch->last + size;
        stretch->is_mark |= size == 3 && memcmp(code, "\x48\x0f\xa2", size) == 0;
        is_retpoline |= stretch->n_instructions == 2 && starts_retpoline(code, size);
        stretch->ends_indirectly = is_indirect(code, size) || (is_retpoline && code[0] == 0xc3);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(block, execute, 0, stretch);
}

static void write_report(uint64_t plugin, void *unused)
{
    (void)plugin;
    (void)unused;
    FILE *report = fopen(report_path, "w");
    if (!report) {
        perror(report_path);
        abort();
    }
    fprintf(report, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", instructions, taken_branches,
            indirect_branches);
    fclose(report);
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
