/* The vector instructions with which compilers copy and clear, and C libraries search and compare.
 */
#include "profdb/emulate/lanes.h"
#include "profdb/emulate/machine.h"

enum {
    HALF = 8,  /* Bytes.  */
    PART = 16, /* Most shuffles keep within each part of a wider vector.  */
    ZERO_BYTE = UINT8_MAX
};

enum lane_operation {
    AND,
    OR,
    LEAST,
    GREATEST,
    ADD,
    SHARES_BITS,
    SHARES_NO_BITS,
    BY_IMMEDIATE,
    BY_IMMEDIATE_UNSIGNED,
    /* These do not depend on a register that is both their sources.  */
    XOR,
    AND_NOT,
    SUBTRACT,
    EQUAL,
    GREATER
};

enum shuffle {
    INTERLEAVE_LOW,
    INTERLEAVE_HIGH,
    PICK_FOUR,
    PICK_FROM_TWO,
    BY_BYTES,
    BROADCAST,
    BYTES_LEFT,
    BYTES_RIGHT,
    ALIGN,
    INSERT,
    EXTRACT,
    MOVE_LOW,
    MOVE_HIGH,
    HIGH_TO_LOW,
    MOVE_SCALAR,
    ZERO_EXTEND
};

static void move_vector(struct machine *machine, const struct instruction *instruction)
{
    set_bytes(machine, instruction, get_bytes(machine, &instruction->operands[1]),
              lane_of(instruction));
}

/* An immediate has two bits for equal, less, at most and never; and one that negates.  */
static bool compare(uint64_t a, uint64_t b, unsigned lane, bool is_signed, unsigned immediate)
{
    bool is_less = is_signed ? sign_extended(a, lane) < sign_extended(b, lane) : a < b;
    const bool results[] = {a == b, is_less, is_less || a == b, false};
    return results[immediate & 3] != (immediate >> 2 & 1);
}

static uint64_t operate(enum lane_operation operation, uint64_t a, uint64_t b, unsigned lane,
                        unsigned immediate)
{
    switch (operation) {
    case AND:
        return a & b;
    case OR:
        return a | b;
    case XOR:
        return a ^ b;
    case AND_NOT:
        return ~a & b;
    case LEAST:
        return a < b ? a : b;
    case GREATEST:
        return a < b ? b : a;
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case EQUAL:
        return -(uint64_t)(a == b);
    case GREATER:
        return -(uint64_t)(sign_extended(a, lane) > sign_extended(b, lane));
    case SHARES_BITS:
    case SHARES_NO_BITS:
        return -(uint64_t)(!(a & b) == (operation == SHARES_NO_BITS));
    default:
        return -(uint64_t)compare(a, b, lane, operation == BY_IMMEDIATE, immediate);
    }
}

/* The top bit of each lane.  */
static uint64_t signs_of(struct machine *machine, const struct bytes *vector, unsigned size,
                         unsigned lane)
{
    uint64_t signs = 0;
    for (unsigned i = 0; i < size / lane; i++)
        signs |= (uint64_t)(vector->data[i * lane + lane - 1] >> 7) << i;
    machine->has_read_unknown |= is_lane_unknown(vector, 0, size);
    return signs;
}

static void for_each_lane(struct machine *machine, const struct instruction *instruction)
{
    struct sources in = get_sources(machine, instruction);
    struct bytes out = {{0}, 0};
    unsigned lane = lane_of(instruction), operation = operation_of(instruction);
    in.a.unknown = in.are_one_register && operation >= XOR ? 0 : in.a.unknown | in.b.unknown;
    for (unsigned at = 0; at < in.size; at += lane)
        set_lane(&out, at, lane,
                 operate(operation, get_lane(&in.a, at, lane), get_lane(&in.b, at, lane), lane,
                         in.immediate),
                 is_lane_unknown(&in.a, at, lane));
    if (instruction->operands->kind != OPERAND_MASK) {
        set_bytes(machine, instruction, out, lane);
        return;
    }
    uint64_t allowed =
        instruction->mask
            ? get_operand(machine, &(struct operand){OPERAND_MASK, .number = instruction->mask})
            : UINT64_MAX;
    set_operand(machine, instruction->operands, signs_of(machine, &out, in.size, lane) & allowed);
}

static void ternary_logic(struct machine *machine, const struct instruction *instruction)
{
    struct sources in = get_sources(machine, instruction);
    struct bytes first = get_bytes(machine, instruction->operands),
                 out = {{0}, first.unknown | in.a.unknown | in.b.unknown};
    for (unsigned i = 0; i < in.size; i++)
        for (unsigned row = 0; row < 8; row++)
            if (in.immediate >> row & 1)
                out.data[i] |= (row & 4 ? first.data[i] : ~first.data[i]) &
                               (row & 2 ? in.a.data[i] : ~in.a.data[i]) &
                               (row & 1 ? in.b.data[i] : ~in.b.data[i]);
    set_bytes(machine, instruction, out, lane_of(instruction));
}

static void gather_signs(struct machine *machine, const struct instruction *instruction)
{
    struct bytes from = get_bytes(machine, &instruction->operands[1]);
    set_operand(machine, instruction->operands,
                signs_of(machine, &from, instruction->operands[1].size, lane_of(instruction)));
}

/* Which byte goes to byte I: one of the first source, or from WIDEST_ACCESS one of the second.  */
static unsigned source_of(const struct instruction *instruction, const struct sources *in,
                          unsigned i)
{
    const unsigned b = WIDEST_ACCESS, lane = lane_of(instruction), part = i - i % PART,
                   own = i % PART, number = own / lane;
    const struct operand *last = &instruction->operands[instruction->n_operands - 1];
    bool is_store = instruction->operands->kind == OPERAND_MEMORY;
    switch ((enum shuffle)operation_of(instruction)) {
    case INTERLEAVE_LOW:
        return (number % 2 ? b : 0) + part + number / 2 * lane + i % lane;
    case INTERLEAVE_HIGH:
        return (number % 2 ? b : 0) + part + HALF + number / 2 * lane + i % lane;
    case PICK_FOUR:
        return b + (number < 4 ? part + (in->immediate >> 2 * number & 3) * lane + i % lane : i);
    case PICK_FROM_TWO:
        return (own < HALF ? 0 : b) + part + i % lane +
               lane *
                   (lane == HALF ? in->immediate >> i / lane & 1 : in->immediate >> 2 * number & 3);
    case BY_BYTES:
        return in->b.data[i] >> 7 ? ZERO_BYTE : part + in->b.data[i] % PART;
    case BROADCAST:
        return b + i % lane;
    case BYTES_LEFT:
        return own < in->immediate ? ZERO_BYTE : b + i - in->immediate;
    case BYTES_RIGHT:
        return own + in->immediate < PART ? b + i + in->immediate : ZERO_BYTE;
    case ALIGN:
        return own + in->immediate < PART       ? b + i + in->immediate
               : own + in->immediate < 2 * PART ? i + in->immediate - PART
                                                : ZERO_BYTE;
    case INSERT:
        return i / lane == in->immediate % (in->size / lane) ? b + i % lane : i;
    case EXTRACT:
        return i < lane ? b + in->immediate * lane % last[-1].size + i : ZERO_BYTE;
    case MOVE_LOW:
        return i < HALF ? b + i : i;
    case MOVE_HIGH:
        return is_store ? b + HALF + i : i < HALF ? i : b + i - HALF;
    case HIGH_TO_LOW:
        return i < HALF ? b + HALF + i : i;
    case MOVE_SCALAR:
        return i < lane ? b + i : last->kind == OPERAND_MEMORY ? ZERO_BYTE : i;
    default:
        return i < lane ? b + i : ZERO_BYTE;
    }
}

static void shuffle(struct machine *machine, const struct instruction *instruction)
{
    struct sources in = get_sources(machine, instruction);
    struct bytes out = {{0}, operation_of(instruction) == BY_BYTES ? in.b.unknown : 0};
    for (unsigned i = 0; i < instruction->operands->size; i++) {
        unsigned from = source_of(instruction, &in, i);
        const struct bytes *source = from < WIDEST_ACCESS ? &in.a : &in.b;
        if (from != ZERO_BYTE) {
            out.data[i] = source->data[from % WIDEST_ACCESS];
            out.unknown |= (source->unknown >> from % WIDEST_ACCESS & 1) << i;
        }
    }
    set_bytes(machine, instruction, out, lane_of(instruction));
}

static void move_mask(struct machine *machine, const struct instruction *instruction)
{
    set_operand(machine, instruction->operands,
                get_operand(machine, &instruction->operands[1]) &
                    low_bits(8 * lane_of(instruction)));
}

static void join_masks(struct machine *machine, const struct instruction *instruction)
{
    uint64_t high = get_operand(machine, &instruction->operands[1]),
             low = get_operand(machine, &instruction->operands[2]);
    set_operand(machine, instruction->operands, high << 32 | (uint32_t)low);
}

static void test_masks(struct machine *machine, const struct instruction *instruction)
{
    uint64_t all = low_bits(8 * lane_of(instruction));
    uint64_t a = get_operand(machine, instruction->operands) & all,
             b = get_operand(machine, &instruction->operands[1]) & all;
    set_flags(machine, operation_of(instruction) == OR
                           ? (a | b ? 0 : ZERO) | ((a | b) == all ? CARRY : 0)
                           : (a & b ? 0 : ZERO) | (~a & b ? 0 : CARRY));
}

#define BY_WIDTH(rows, name, run, operation)                                                       \
    rows(name##B, run, operation, 1), rows(name##W, run, operation, 2),                            \
        rows(name##D, run, operation, 4), rows(name##Q, run, operation, 8)
#define LOGIC(name, operation)                                                                     \
    BOTH(P##name, for_each_lane, operation, 8), BOTH(name##PS, for_each_lane, operation, 4),       \
        BOTH(name##PD, for_each_lane, operation, 8),                                               \
        ROW(VP##name##D, for_each_lane, operation, 4),                                             \
        ROW(VP##name##Q, for_each_lane, operation, 8)
#define INTERLEAVE(name, operation)                                                                \
    BOTH(P##name##BW, shuffle, operation, 1), BOTH(P##name##WD, shuffle, operation, 2),            \
        BOTH(P##name##DQ, shuffle, operation, 4), BOTH(P##name##QDQ, shuffle, operation, 8),       \
        BOTH(name##PS, shuffle, operation, 4), BOTH(name##PD, shuffle, operation, 8)

/* clang-format off */
const struct handler_row vector_handlers[] = {
    BOTH(MOVUPS, move_vector, 0, 4), BOTH(MOVAPS, move_vector, 0, 4), BOTH(MOVUPD, move_vector, 0, 8),
    BOTH(MOVAPD, move_vector, 0, 8), BOTH(MOVDQU, move_vector, 0, 8), BOTH(MOVDQA, move_vector, 0, 8),
    BOTH(MOVNTDQ, move_vector, 0, 8), BOTH(LDDQU, move_vector, 0, 8),
    ROW(VMOVDQU8, move_vector, 0, 1), ROW(VMOVDQU16, move_vector, 0, 2), ROW(VMOVDQU32, move_vector, 0, 4),
    ROW(VMOVDQU64, move_vector, 0, 8), ROW(VMOVDQA32, move_vector, 0, 4), ROW(VMOVDQA64, move_vector, 0, 8),
    BOTH(MOVD, shuffle, ZERO_EXTEND, 4), BOTH(MOVQ, shuffle, ZERO_EXTEND, 8),
    BOTH(MOVSS, shuffle, MOVE_SCALAR, 4), BOTH(MOVSD, shuffle, MOVE_SCALAR, 8),
    BOTH(MOVLPS, shuffle, MOVE_LOW, 8), BOTH(MOVLPD, shuffle, MOVE_LOW, 8),
    BOTH(MOVHPS, shuffle, MOVE_HIGH, 8), BOTH(MOVHPD, shuffle, MOVE_HIGH, 8),
    BOTH(MOVLHPS, shuffle, MOVE_HIGH, 8), BOTH(MOVHLPS, shuffle, HIGH_TO_LOW, 8),
    LOGIC(AND, AND), LOGIC(OR, OR), LOGIC(XOR, XOR), LOGIC(ANDN, AND_NOT),
    ROW(VPTERNLOGD, ternary_logic, 0, 4), ROW(VPTERNLOGQ, ternary_logic, 0, 8),
    BY_WIDTH(BOTH, PADD, for_each_lane, ADD), BY_WIDTH(BOTH, PSUB, for_each_lane, SUBTRACT),
    BY_WIDTH(BOTH, PCMPEQ, for_each_lane, EQUAL), BY_WIDTH(BOTH, PCMPGT, for_each_lane, GREATER),
    BY_WIDTH(ROW, VPCMP, for_each_lane, BY_IMMEDIATE), BY_WIDTH(ROW, VPCMPU, for_each_lane, BY_IMMEDIATE_UNSIGNED),
    BY_WIDTH(ROW, VPTESTM, for_each_lane, SHARES_BITS), BY_WIDTH(ROW, VPTESTNM, for_each_lane, SHARES_NO_BITS),
    BOTH(PMINUB, for_each_lane, LEAST, 1), BOTH(PMINUD, for_each_lane, LEAST, 4),
    BOTH(PMAXUB, for_each_lane, GREATEST, 1),
    BOTH(PMOVMSKB, gather_signs, 0, 1), BOTH(MOVMSKPS, gather_signs, 0, 4), BOTH(MOVMSKPD, gather_signs, 0, 8),
    INTERLEAVE(UNPCKL, INTERLEAVE_LOW), INTERLEAVE(UNPCKH, INTERLEAVE_HIGH),
    BOTH(PSHUFD, shuffle, PICK_FOUR, 4), BOTH(PSHUFLW, shuffle, PICK_FOUR, 2), BOTH(PSHUFB, shuffle, BY_BYTES, 1),
    BOTH(SHUFPS, shuffle, PICK_FROM_TWO, 4), BOTH(SHUFPD, shuffle, PICK_FROM_TWO, 8),
    BY_WIDTH(ROW, VPBROADCAST, shuffle, BROADCAST),
    ROW(VBROADCASTSS, shuffle, BROADCAST, 4), ROW(VBROADCASTSD, shuffle, BROADCAST, 8),
    BOTH(PSLLDQ, shuffle, BYTES_LEFT, 1), BOTH(PSRLDQ, shuffle, BYTES_RIGHT, 1), BOTH(PALIGNR, shuffle, ALIGN, 1),
    BY_WIDTH(BOTH, PINSR, shuffle, INSERT), BY_WIDTH(BOTH, PEXTR, shuffle, EXTRACT),
    ROW(VINSERTI128, shuffle, INSERT, PART), ROW(VINSERTF128, shuffle, INSERT, PART),
    ROW(VEXTRACTI128, shuffle, EXTRACT, PART), ROW(VEXTRACTF128, shuffle, EXTRACT, PART),
    BY_WIDTH(ROW, KMOV, move_mask, 0), BY_WIDTH(ROW, KORTEST, test_masks, OR), BY_WIDTH(ROW, KTEST, test_masks, AND),
    ROW(KUNPCKDQ, join_masks, 0, 8),
    {0}};
/* clang-format on */
