#include "profdb/sample/perf-records.h"

#include "profdb/sample/recording.h"

#include <stdio.h>

#ifdef __x86_64__
#include <asm/perf_regs.h>
#endif

struct sample_record {
    struct perf_event_header header;
    uint64_t address;
    uint32_t process, thread;
    uint64_t time, period;
    /* Only with PERF_SAMPLE_BRANCH_STACK.  */
    uint64_t n_branches;
    struct perf_branch_entry branches[];
};

enum {
    BUILD_ID_LIMIT = 20
};

struct mapping_record {
    struct perf_event_header header;
    uint32_t process, thread;
    uint64_t start, size, offset;
    uint8_t build_id_size, reserved[3], build_id[BUILD_ID_LIMIT]; /* Or else the inode.  */
    uint32_t protection, flags;
    char path[];
};

/* Also the start of the record of an exec.  */
struct fork_record {
    struct perf_event_header header;
    uint32_t process, parent;
};

struct loss_record {
    struct perf_event_header header;
    uint64_t id, count;
};

uint64_t perf_record_time(const struct perf_event_header *record)
{
    if (record->type == PERF_RECORD_SAMPLE)
        return ((const struct sample_record *)record)->time;
    return ((const uint64_t *)record)[record->size / sizeof(uint64_t) - 1];
}

static void take_sample(struct session *session, const struct perf_event_attr *event,
                        const struct sample_record *record)
{
    struct sample sample;
    sample.process = (int)record->process;
    sample.address = record->address;
    sample.weight =
        (double)record->period *
        (event->type == PERF_TYPE_SOFTWARE ? INSTRUCTIONS_PER_NANOSECOND : INSTRUCTIONS_PER_BRANCH);
    uint64_t count = event->sample_type & PERF_SAMPLE_BRANCH_STACK ? record->n_branches : 0;
    sample.n_branches = count < BRANCH_LIMIT ? (uint32_t)count : BRANCH_LIMIT;
    for (uint32_t i = 0; i < sample.n_branches; i++)
        sample.branches[i] = (struct branch){record->branches[i].from, record->branches[i].to};
    recording_add(session->recording, &sample);
}

#ifdef __x86_64__

/* Bytes.  Enough to show whether the thread has run since.  */
enum {
    SNAPSHOT_STACK = 128
};

/* The kernel gives the registers in the order of their bits.  */
struct snapshot_record {
    struct perf_event_header header;
    uint64_t address;
    uint32_t process, thread;
    uint64_t time, period, abi;
    uint64_t rax, rbx, rcx, rdx, rsi, rdi, rbp, rsp, rip, flags, numbered[N_REGISTERS - R8];
    uint64_t room;
    uint8_t stack[SNAPSHOT_STACK];
    uint64_t stack_size;
};

bool perf_ask_for_snapshots(struct perf_event_attr *event)
{
    event->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    event->sample_regs_user =
        ((2U << PERF_REG_X86_FLAGS) - 1) | ((2U << PERF_REG_X86_R15) - (1U << PERF_REG_X86_R8));
    event->sample_stack_user = SNAPSHOT_STACK;
    return true;
}

bool perf_record_snapshot(const struct perf_event_attr *event,
                          const struct perf_event_header *record, struct snapshot *snapshot)
{
    const struct snapshot_record *own = (const struct snapshot_record *)record;
    if (record->type != PERF_RECORD_SAMPLE || !event->sample_stack_user ||
        record->size != sizeof *own || own->abi != PERF_SAMPLE_REGS_ABI_64)
        return false;
    *snapshot = (struct snapshot){
        (pid_t)own->process,
        (pid_t)own->thread,
        {{own->rax, own->rcx, own->rdx, own->rbx, own->rsp, own->rbp, own->rsi, own->rdi},
         own->rip,
         own->flags,
         0},
        (double)own->period * INSTRUCTIONS_PER_NANOSECOND,
        own->stack,
        own->stack_size};
    for (unsigned i = R8; i < N_REGISTERS; i++)
        snapshot->state.registers[i] = own->numbered[i - R8];
    return true;
}

#else

bool perf_ask_for_snapshots(struct perf_event_attr *event)
{
    (void)event;
    return false;
}

bool perf_record_snapshot(const struct perf_event_attr *event,
                          const struct perf_event_header *record, struct snapshot *snapshot)
{
    (void)event;
    (void)record;
    (void)snapshot;
    return false;
}

#endif

static void take_mapping(struct session *session, const struct mapping_record *record)
{
    char id[2 * BUILD_ID_LIMIT + 1] = "";
    bool has_id = record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID;
    for (size_t i = 0; has_id && i < record->build_id_size && i < BUILD_ID_LIMIT; i++)
        snprintf(id + 2 * i, 3, "%02x", record->build_id[i]);
    session_map(
        session, (pid_t)record->process,
        (struct code_region){record->start, record->size, record->offset, record->path, NULL},
        *id ? id : NULL);
}

void perf_record_take(struct session *session, const struct perf_event_attr *event,
                      const struct perf_event_header *record)
{
    const struct fork_record *task = (const struct fork_record *)record;
    if (record->type == PERF_RECORD_SAMPLE)
        take_sample(session, event, (const struct sample_record *)record);
    else if (record->type == PERF_RECORD_MMAP2)
        take_mapping(session, (const struct mapping_record *)record);
    else if (record->type == PERF_RECORD_FORK)
        recording_fork(session->recording, (int)task->parent, (int)task->process);
    else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
        recording_forget(session->recording, (int)task->process);
    else if (record->type == PERF_RECORD_LOST)
        session->recording->lost += ((const struct loss_record *)record)->count;
}
