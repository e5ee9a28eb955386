/* A QEMU plugin that stands in for branch-recording hardware.  It follows a real execution, and
   every so many branches prints the latest taken ones, as "perf script -F
   pid,period,event,ip,brstack
   --show-mmap-events" would.

     qemu-x86_64 -plugin branch-stacks.so,report=FILE,period=BRANCHES PROGRAM...

   It appends to the file.  Only the first thread is followed.  */
#include "qemu-plugin.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int qemu_plugin_version = 1;

enum {
    DEPTH = 32 /* As on Intel's processors since Skylake.  */
};

/* Instructions that QEMU translated together.  Only the last can be a branch.  */
struct stretch {
    uint64_t start, last, end;
};

static FILE *report;
static long period;
static struct {
    uint64_t from, to;
} ring[DEPTH];
static uint64_t n_taken;

/* The program lies at the same addresses for QEMU, though not as code.  */
static void print_mapping(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    uint64_t code = qemu_plugin_start_code();
    for (char line[4096]; maps && fgets(line, sizeof line, maps);) {
        char *rest;
        uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        uint64_t offset = strtoull(rest + strlen(" r--p "), NULL, 16);
        if (start <= code && code < end)
            fprintf(report,
                    "%d PERF_RECORD_MMAP2 %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64
                    " 00:00 0 0]: r-xp %s",
                    getpid(), getpid(), getpid(), code & ~UINT64_C(4095),
                    (qemu_plugin_end_code() + 4095) / 4096 * 4096 - (code & ~UINT64_C(4095)),
                    offset + (code & ~UINT64_C(4095)) - start, strchr(line, '/'));
    }
    if (maps)
        fclose(maps);
}

static void print_sample(uint64_t address)
{
    fprintf(report, "%d %10ld branches:u: %16" PRIx64, getpid(), period, address);
    for (uint64_t i = n_taken; i > 0 && i + DEPTH > n_taken; i--)
        fprintf(report, " %#" PRIx64 "/%#" PRIx64 "/P/-/-/0/ ", ring[(i - 1) % DEPTH].from,
                ring[(i - 1) % DEPTH].to);
    fputc('\n', report);
}

static void execute(unsigned thread, void *data)
{
    static struct stretch previous;
    static long countdown;
    const struct stretch *stretch = data;
    /* QEMU runs a repeated string instruction as a loop.  */
    if (thread != 0 || stretch->start == previous.last)
        return;
    if (!previous.end) {
        print_mapping();
    } else if (stretch->start != previous.end) {
        ring[n_taken % DEPTH].from = previous.last;
        ring[n_taken++ % DEPTH].to = stretch->start;
    }
    previous = *stretch;
    if (--countdown > 0)
        return;
    countdown = period / 2 + lrand48() % period;
    print_sample(stretch->start);
}

static void translate(uint64_t plugin, struct qemu_plugin_tb *block)
{
    (void)plugin;
    const struct qemu_plugin_insn *last =
        qemu_plugin_tb_get_insn(block, qemu_plugin_tb_n_insns(block) - 1);
    struct stretch *stretch = malloc(sizeof *stretch);
    stretch->start = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, 0));
    stretch->last = qemu_plugin_insn_vaddr(last);
    stretch->end = stretch->last + qemu_plugin_insn_size(last);
    qemu_plugin_register_vcpu_tb_exec_cb(block, execute, 0, stretch);
}

static void finish(uint64_t plugin, void *unused)
{
    (void)plugin;
    (void)unused;
    fclose(report);
}

int qemu_plugin_install(uint64_t plugin, const void *about, int argc, char **argv)
{
    (void)about;
    for (int i = 0; i < argc; i++)
        if (strncmp(argv[i], "report=", strlen("report=")) == 0)
            report = fopen(argv[i] + strlen("report="), "a");
        else if (strncmp(argv[i], "period=", strlen("period=")) == 0)
            period = strtol(argv[i] + strlen("period="), NULL, 10);
    if (!report || period <= 0)
        return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, translate);
    qemu_plugin_register_atexit_cb(plugin, finish, NULL);
    return 0;
}
