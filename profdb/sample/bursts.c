/* A sample says where time goes.  A burst says how often each block runs against its neighbours,
   whatever time they take, and where calls lead.  It is to a timer what a branch stack is to the
   hardware.  */
#include "profdb/sample/bursts.h"

#include "profdb/sample/live.h"
#include "profdb/sample/module.h"

#include <errno.h>
#include <libiberty.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* Instructions.  Starting costs as much as some thousand.  */
    BURST_LENGTH = 2000,
    /* Every burst stands for the same time, so a short one's instructions weigh more, down to this.
     */
    SHORT_BURST = BURST_LENGTH / 4,
    /* Bytes from a thread's control block to its list of robust futexes, at most.  */
    CONTROL_BLOCK_REACH = 1024
};

struct bursts {
    struct recording *recording;
    struct emulator *emulator;
    const struct snapshot *snapshot; /* The current one.  */
    struct visited *path[BURST_LENGTH];
};

static bool read_page(void *bursts, uint64_t address, uint8_t *bytes)
{
    return read_memory(((struct bursts *)bursts)->snapshot->thread, address, bytes,
                       GUEST_PAGE_SIZE);
}

static bool find_code(void *bursts_, uint64_t address, struct guest_code *code)
{
    struct bursts *bursts = bursts_;
    return recording_find_code(bursts->recording, bursts->snapshot->process, address, code);
}

/* A sample lacks it.  But glibc tells the kernel of a list within the thread's control block, and
   the ABI has that block start with its own address.  */
static uint64_t find_thread_pointer(const struct snapshot *snapshot)
{
    uint64_t words[CONTROL_BLOCK_REACH / sizeof(uint64_t)];
    void *list = NULL;
    size_t size;
    syscall(SYS_get_robust_list, snapshot->thread, &list, &size);
    uint64_t start = (uintptr_t)list - sizeof words;
    if (list && read_memory(snapshot->thread, start, words, sizeof words))
        for (size_t i = ARRAY_SIZE(words) - 2; i-- > 0;)
            if (words[i] == start + i * sizeof *words && words[i + 2] == words[i])
                return words[i];
    return 0;
}

static struct module *module_of_file(const struct bursts *bursts, const void *file)
{
    struct module *module = bursts->recording->modules;
    while (module && module != file)
        module = module->next;
    return module;
}

static double frequency(void *bursts, const void *file, uint64_t address)
{
    const struct module *module = module_of_file(bursts, file);
    return module ? module_frequency_at(module, address) : 0;
}

static void add_calls(const struct bursts *bursts, const struct visited *call)
{
    struct module *caller = call->target ? module_of_file(bursts, call->file) : NULL;
    struct module *callee = caller ? module_of_file(bursts, call->target->file) : NULL;
    if (callee)
        module_add_branch(caller, call->address, callee, call->target->address,
                          call->passes_to_target);
}

static void add_path(struct bursts *bursts, size_t length, double weight)
{
    for (size_t i = 0; i < length; i++) {
        struct visited *instruction = bursts->path[i];
        instruction->passes += weight;
        if (!instruction->is_call || i + 1 == length)
            continue;
        if (instruction->target != bursts->path[i + 1]) {
            add_calls(bursts, instruction);
            instruction->target = bursts->path[i + 1];
            instruction->passes_to_target = 0;
        }
        instruction->passes_to_target += weight;
    }
}

struct bursts *bursts_create(struct recording *recording)
{
    struct bursts *bursts = XCNEW(struct bursts);
    bursts->recording = recording;
    bursts->emulator = emulator_create();
    return bursts;
}

void bursts_follow(struct bursts *bursts, struct snapshot *snapshot)
{
    uint64_t stack_pointer = snapshot->state.registers[RSP];
    bursts->snapshot = snapshot;
    snapshot->state.thread_pointer = find_thread_pointer(snapshot);
    size_t length =
        emulate(bursts->emulator, &(struct guest){bursts, read_page, find_code, frequency},
                &snapshot->state, bursts->path, BURST_LENGTH);
    uint8_t stack[GUEST_PAGE_SIZE];
    if (!read_memory(snapshot->thread, stack_pointer, stack, snapshot->stack_size)) {
        bursts->recording->is_memory_closed |= errno == EPERM;
    } else if (length && memcmp(stack, snapshot->stack, snapshot->stack_size) == 0) {
        add_path(bursts, length,
                 snapshot->weight * BURST_LENGTH / fmax((double)length, SHORT_BURST));
        bursts->recording->bursts++;
        struct module *module = module_of_file(bursts, bursts->path[0]->file);
        if (module)
            module->bursts++;
    }
}

static void add_instruction(const struct visited *instruction, void *bursts)
{
    struct module *module = module_of_file(bursts, instruction->file);
    if (module)
        module_add_run(module, instruction->address, instruction->address, instruction->passes);
    add_calls(bursts, instruction);
}

void bursts_finish(struct bursts *bursts)
{
    emulator_for_each(bursts->emulator, add_instruction, bursts);
    emulator_free(bursts->emulator);
    free(bursts);
}
