/* The lanes of a vector, and the rows of an instruction that has an SSE and an AVX form.  */
#ifndef ARCPROF_EMULATE_LANES_H
#define ARCPROF_EMULATE_LANES_H

#include "profdb/emulate/machine.h"

#include <string.h>

/* A variant holds an operation and the bytes of a lane.  */
#define ROW(name, run, operation, lane)                                                            \
    {                                                                                              \
        ZYDIS_MNEMONIC_##name, (operation) << 8 | (lane), run                                      \
    }
#define BOTH(name, run, operation, lane)                                                           \
    ROW(name, run, operation, lane), ROW(V##name, run, operation, lane)

static inline unsigned operation_of(const struct instruction *instruction)
{
    return instruction->variant >> 8;
}

static inline unsigned lane_of(const struct instruction *instruction)
{
    return instruction->variant & UINT8_MAX;
}

/* OFFSET and SIZE are in bytes.  */
static inline uint64_t get_lane(const struct bytes *vector, unsigned offset, unsigned size)
{
    uint64_t value = 0;
    memcpy(&value, vector->data + offset, size);
    return value;
}

static inline bool is_lane_unknown(const struct bytes *vector, unsigned offset, unsigned size)
{
    return vector->unknown >> offset & low_bits(size);
}

static inline void set_lane(struct bytes *vector, unsigned offset, unsigned size, uint64_t value,
                            bool is_unknown)
{
    memcpy(vector->data + offset, &value, size);
    vector->unknown = (vector->unknown & ~(low_bits(size) << offset)) |
                      (is_unknown ? low_bits(size) << offset : 0);
}

/* The last two operands other than an immediate.  SSE's first source is its destination.  */
struct sources {
    struct bytes a, b;
    bool are_one_register;
    unsigned size, immediate;
};

static inline struct sources get_sources(struct machine *machine,
                                         const struct instruction *instruction)
{
    const struct operand *last = &instruction->operands[instruction->n_operands - 1];
    const struct operand *b = last - (last->kind == OPERAND_IMMEDIATE),
                         *a = b - (b > instruction->operands);
    return (struct sources){get_bytes(machine, a), get_bytes(machine, b),
                            a->kind == OPERAND_VECTOR && b->kind == OPERAND_VECTOR &&
                                a->number == b->number,
                            a->size, (uint8_t)last->value};
}

#endif
