/* Jumps, conditions, the stack, and the string instructions.  */
#include "profdb/base/hash.h"
#include "profdb/emulate/machine.h"

/* Bytes.  A longer string would use up the pages.  */
static const uint64_t longest_string = 8 * (uint64_t)GUEST_PAGE_SIZE;

enum {
    MOVS_OPCODE = 0xa4,
    STOS_OPCODE = 0xaa
};

/* The low bits of the opcode name the condition, and the lowest negates it.  */
static bool holds(struct machine *machine, const struct instruction *instruction)
{
    uint32_t flags = machine->flags;
    bool is_less = !(flags & SIGN) != !(flags & OVERFLOW);
    const bool conditions[] = {
        flags & OVERFLOW, flags & CARRY,  flags & ZERO, flags & (CARRY | ZERO),
        flags & SIGN,     flags & PARITY, is_less,      is_less || flags & ZERO};
    machine->has_read_unknown |= machine->are_flags_unknown;
    return conditions[instruction->opcode >> 1 & 7] != (instruction->opcode & 1);
}

void stop(struct machine *machine, const struct instruction *instruction)
{
    (void)instruction;
    machine->is_stopped = true;
}

static void go_to(struct machine *machine, uint64_t target)
{
    machine->address = target;
    machine->is_stopped = machine->has_read_unknown;
}

/* As the branch has gone at other times, or else as its two ways are busy.  To stop would starve
   the code after it, such as a whole loop that keeps a constant in a vector register.  */
static bool guess_jump(struct machine *machine, const struct instruction *instruction)
{
    const struct guest *guest = machine->memory.guest;
    double falls = instruction->known_ways[false], jumps = instruction->known_ways[true];
    if (falls + jumps == 0) {
        const void *file = instruction->visited.file;
        uint64_t next = instruction->visited.address + instruction->length;
        falls = guest->frequency(guest->context, file, next);
        jumps =
            guest->frequency(guest->context, file, next + (uint64_t)instruction->operands->value);
    }
    machine->is_stopped = falls + jumps == 0;
    machine->random = hash_word(machine->random, 0);
    return (double)(uint32_t)machine->random * 0x1p-32 * (falls + jumps) < jumps;
}

void jump_if(struct machine *machine, const struct instruction *instruction)
{
    uint32_t *ways = ((struct instruction *)instruction)->known_ways;
    bool jumps = holds(machine, instruction);
    if (machine->has_read_unknown)
        jumps = guess_jump(machine, instruction);
    else
        ways[jumps] += ways[jumps] < UINT32_MAX;
    machine->address += jumps ? (uint64_t)instruction->operands->value : 0;
}

void move_if(struct machine *machine, const struct instruction *instruction)
{
    set_operand(machine, instruction->operands,
                get_operand(machine, &instruction->operands[holds(machine, instruction)]));
}

void set_if(struct machine *machine, const struct instruction *instruction)
{
    set_operand(machine, instruction->operands, holds(machine, instruction));
}

static const struct operand top_of_stack = {
    OPERAND_MEMORY, 0, sizeof(uint64_t), RSP, NO_REGISTER, 0, 0};

static void push_value(struct machine *machine, uint64_t value)
{
    machine->registers[RSP] -= sizeof value;
    set_operand(machine, &top_of_stack, value);
}

static uint64_t pop_value(struct machine *machine)
{
    uint64_t value = get_operand(machine, &top_of_stack);
    machine->registers[RSP] += sizeof value;
    return value;
}

static void push(struct machine *machine, const struct instruction *instruction)
{
    push_value(machine, get_operand(machine, instruction->operands));
}

static void pop(struct machine *machine, const struct instruction *instruction)
{
    set_operand(machine, instruction->operands, pop_value(machine));
}

static void leave(struct machine *machine, const struct instruction *instruction)
{
    (void)instruction;
    set_register(machine, RSP, sizeof(uint64_t), get_register(machine, RBP));
    set_register(machine, RBP, sizeof(uint64_t), pop_value(machine));
}

static void jump(struct machine *machine, const struct instruction *instruction)
{
    go_to(machine, get_operand(machine, instruction->operands));
}

static void call(struct machine *machine, const struct instruction *instruction)
{
    uint64_t target = get_operand(machine, instruction->operands);
    push_value(machine, machine->address);
    go_to(machine, target);
}

static void go_back(struct machine *machine, const struct instruction *instruction)
{
    go_to(machine, pop_value(machine));
    machine->registers[RSP] += instruction->n_operands ? (uint64_t)instruction->operands->value : 0;
}

/* Only forwards, as the ABI has it between instructions.  */
void run_string(struct machine *machine, const struct instruction *instruction)
{
    unsigned opcode = instruction->opcode & ~1U, size = instruction->width;
    uint64_t count = instruction->repeats ? get_register(machine, RCX) : 1,
             to = get_register(machine, RDI);
    uint64_t from = get_register(machine, opcode == MOVS_OPCODE ? RSI : RAX);
    machine->is_stopped = machine->has_read_unknown || count > longest_string / size ||
                          (opcode != MOVS_OPCODE && opcode != STOS_OPCODE);
    if (machine->is_stopped)
        return;
    struct bytes piece = {{0}, 0};
    for (unsigned i = 0; i < WIDEST_ACCESS; i++)
        piece.data[i] = (uint8_t)(from >> i % size * 8);
    uint64_t length = count * size,
             stride = opcode == MOVS_OPCODE && to - from < WIDEST_ACCESS ? size : WIDEST_ACCESS;
    for (uint64_t done = 0; done < length; done += stride) {
        unsigned part = (unsigned)(length - done < stride ? length - done : stride);
        if (opcode == MOVS_OPCODE)
            piece.unknown = memory_load(&machine->memory, from + done, piece.data, part);
        memory_store(&machine->memory, to + done, piece.data, part, piece.unknown);
    }
    machine->registers[RDI] += length;
    machine->registers[RSI] += opcode == MOVS_OPCODE ? length : 0;
    machine->registers[RCX] -= instruction->repeats ? count : 0;
}

const struct handler_row control_handlers[] = {{ZYDIS_MNEMONIC_PUSH, 0, push},
                                               {ZYDIS_MNEMONIC_POP, 0, pop},
                                               {ZYDIS_MNEMONIC_LEAVE, 0, leave},
                                               {ZYDIS_MNEMONIC_JMP, 0, jump},
                                               {ZYDIS_MNEMONIC_CALL, 0, call},
                                               {ZYDIS_MNEMONIC_RET, 0, go_back},
                                               {ZYDIS_MNEMONIC_UD2, 0, stop},
                                               {ZYDIS_MNEMONIC_HLT, 0, stop},
                                               {0}};
