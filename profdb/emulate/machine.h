/* The emulated processor.  Any register, flag or byte may be *unknown*.  So is whatever an
   instruction computes from one, and whatever is written by an instruction that has no handler.  */
#ifndef ARCPROF_EMULATE_MACHINE_H
#define ARCPROF_EMULATE_MACHINE_H

#include "profdb/emulate/emulate.h"
#include "profdb/emulate/memory.h"

#include <Zydis/Mnemonic.h>

enum {
    NO_REGISTER = N_REGISTERS, /* It reads as 0.  */
    N_VECTORS = 32,
    N_MASKS = 8,
    OPERAND_LIMIT = 4
};

enum flag {
    CARRY = 1 << 0,
    PARITY = 1 << 2,
    ZERO = 1 << 6,
    SIGN = 1 << 7,
    OVERFLOW = 1 << 11
};

enum operand_kind {
    OPERAND_OTHER,
    OPERAND_GENERAL,
    OPERAND_HIGH_BYTE,
    OPERAND_VECTOR,
    OPERAND_MASK,
    OPERAND_MEMORY,
    OPERAND_IMMEDIATE
};

enum operand_traits {
    IS_WRITTEN = 1,
    IS_RELATIVE = 2, /* To the next instruction.  */
    IS_THREAD_LOCAL = 4,
    HAS_SHORT_ADDRESS = 8,
    HAS_UNKNOWN_ADDRESS = 16
};

struct operand {
    uint8_t kind, traits;
    uint8_t size;   /* In bytes.  That of a register is all of it.  */
    uint8_t number; /* Of the register, or of the base.  */
    uint8_t index, scale;
    int64_t value; /* Or the displacement.  */
};

struct machine;
struct instruction;
typedef void handler(struct machine *machine, const struct instruction *instruction);

struct instruction {
    struct visited visited;
    handler *run;
    struct instruction *next, *last_target; /* May be null.  */
    uint32_t known_ways[2];                 /* How often it fell through, and jumped.  */
    uint32_t variant;                       /* That of its row.  */
    uint16_t hidden_writes;                 /* Of general registers.  */
    uint8_t length, opcode, width;          /* The last is that of its operands, in bytes.  */
    uint8_t mask;                           /* Its mask register, or 0.  */
    bool zeroes_masked, clears_upper, writes_flags, repeats;
    uint8_t n_operands;
    struct operand operands[OPERAND_LIMIT];
};

struct machine {
    uint64_t registers[N_REGISTERS + 1], masks[N_MASKS], thread_pointer;
    uint64_t address; /* Of the next instruction.  */
    uint32_t flags;
    uint32_t unknown_registers, unknown_masks;
    bool are_flags_unknown;
    bool has_read_unknown; /* The current instruction has.  */
    bool is_stopped;
    uint64_t last_value; /* The first operand of the last arithmetic.  */
    uint64_t random;
    struct bytes vectors[N_VECTORS];
    struct memory memory;
};

struct handler_row {
    ZydisMnemonic mnemonic;
    uint32_t variant;
    handler *run;
};

/* Each ends with a row of zeros.  */
extern const struct handler_row integer_handlers[], control_handlers[], vector_handlers[],
    real_handlers[];

/* These go by their category.  */
handler jump_if, move_if, set_if, run_string, stop;

static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline int64_t sign_extended(uint64_t value, unsigned size)
{
    return (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
}

static inline uint64_t get_register(struct machine *machine, unsigned number)
{
    machine->has_read_unknown |= machine->unknown_registers >> number & 1;
    return machine->registers[number];
}

static inline void set_register(struct machine *machine, unsigned number, unsigned size,
                                uint64_t value)
{
    uint64_t kept = size < 4 ? get_register(machine, number) & ~low_bits(8 * size) : 0;
    machine->registers[number] = kept | (value & low_bits(8 * size));
    machine->unknown_registers = (machine->unknown_registers & ~(1U << number)) |
                                 (uint32_t)machine->has_read_unknown << number;
}

static inline void set_flags(struct machine *machine, uint32_t flags)
{
    machine->flags = flags;
    machine->are_flags_unknown = machine->has_read_unknown;
}

/* operands.c */

/* Returns false if it is unknown.  */
bool find_address(const struct machine *machine, const struct operand *operand, uint64_t *address);

/* Of up to 8 bytes.  */
uint64_t get_operand(struct machine *machine, const struct operand *operand);
void set_operand(struct machine *machine, const struct operand *operand, uint64_t value);

/* Of any kind, padded with zeros.  These keep track of each byte.  */
struct bytes get_bytes(struct machine *machine, const struct operand *operand);
/* The instruction's first operand.  A mask chooses among lanes of LANE bytes.  */
void set_bytes(struct machine *machine, const struct instruction *instruction, struct bytes value,
               unsigned lane);

handler forget_results;

#endif
