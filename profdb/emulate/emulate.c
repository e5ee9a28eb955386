/* Instructions are decoded once, and kept by their place in their file.  Each points to the next,
   and to where it last jumped, so that most need no search.  */
#include "profdb/emulate/emulate.h"

#include "profdb/base/hash.h"
#include "profdb/emulate/decode.h"
#include "profdb/emulate/machine.h"
#include "profdb/emulate/memory.h"

#include <hashtab.h>
#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

struct emulator {
    htab_t instructions;
    struct guest_code code; /* That of the current instruction.  */
    struct machine machine;
};

static hashval_t hash_place(const void *instruction)
{
    const struct visited *place = instruction;
    return (hashval_t)hash_word((uintptr_t)place->file, place->address);
}

static int is_same_place(const void *left, const void *right)
{
    const struct visited *a = left, *b = right;
    return a->file == b->file && a->address == b->address;
}

struct emulator *emulator_create(void)
{
    struct emulator *emulator = XCNEW(struct emulator);
    emulator->instructions = htab_create_alloc(0, hash_place, is_same_place, free, xcalloc, free);
    return emulator;
}

void emulator_free(struct emulator *emulator)
{
    htab_delete(emulator->instructions);
    free(emulator);
}

static struct instruction *read_instruction(struct emulator *emulator, struct visited place)
{
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    uint64_t unknown =
        memory_load(&emulator->machine.memory, emulator->machine.address, bytes, sizeof bytes);
    struct instruction decoded = {.visited = place};
    if (!decode(bytes, unknown ? (size_t)__builtin_ctzll(unknown) : sizeof bytes, &decoded))
        return NULL;
    return *htab_find_slot(emulator->instructions, &place, INSERT) =
               XDUP(struct instruction, &decoded);
}

/* GUESS may be null.  */
static struct instruction *fetch(struct emulator *emulator, struct instruction *guess)
{
    const struct guest *guest = emulator->machine.memory.guest;
    struct guest_code *code = &emulator->code;
    uint64_t address = emulator->machine.address;
    if ((address < code->start || address >= code->end) &&
        !guest->find_code(guest->context, address, code))
        return NULL;
    struct visited place = {code->file, .address = address - code->bias};
    if (guess && is_same_place(guess, &place))
        return guess;
    struct instruction *found = htab_find(emulator->instructions, &place);
    return found ? found : read_instruction(emulator, place);
}

static void start(struct machine *machine, const struct guest *guest,
                  const struct thread_state *state)
{
    memcpy(machine->registers, state->registers, sizeof state->registers);
    machine->address = state->address;
    machine->flags = (uint32_t)state->flags;
    machine->thread_pointer = state->thread_pointer;
    machine->unknown_registers = 0;
    machine->unknown_masks = UINT32_MAX;
    machine->are_flags_unknown = machine->is_stopped = false;
    for (unsigned i = 0; i < N_VECTORS; i++)
        machine->vectors[i].unknown = UINT64_MAX;
    memory_reset(&machine->memory, guest);
}

size_t emulate(struct emulator *emulator, const struct guest *guest, struct thread_state *state,
               struct visited **path, size_t limit)
{
    struct machine *machine = &emulator->machine;
    start(machine, guest, state);
    emulator->code = (struct guest_code){0};
    size_t length = 0;
    for (struct instruction *first = NULL, **link = &first;
         length < limit && !machine->is_stopped && machine->memory.n_pages < PAGE_LIMIT;) {
        struct instruction *instruction = *link = fetch(emulator, *link);
        if (!instruction)
            break;
        path[length++] = &instruction->visited;
        uint64_t next = machine->address += instruction->length;
        machine->has_read_unknown = false;
        instruction->run(machine, instruction);
        link = machine->address == next ? &instruction->next : &instruction->last_target;
    }
    for (unsigned i = 0; i < N_REGISTERS; i++)
        state->registers[i] = machine->unknown_registers >> i & 1 ? 0 : machine->registers[i];
    state->address = machine->address;
    return length;
}

struct visit {
    void (*act)(const struct visited *, void *);
    void *context;
};

static int visit_slot(void **slot, void *visit_)
{
    const struct visit *visit = visit_;
    visit->act(*slot, visit->context);
    return true;
}

void emulator_for_each(const struct emulator *emulator, void (*act)(const struct visited *, void *),
                       void *context)
{
    htab_traverse_noresize(emulator->instructions, visit_slot, &(struct visit){act, context});
}
