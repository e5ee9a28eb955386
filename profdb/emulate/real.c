/* Floating point, which rounds to nearest.  Floats are computed as doubles, and rounded again.  */
#include "profdb/emulate/lanes.h"
#include "profdb/emulate/machine.h"

#include <math.h>

enum real_operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    LEAST,
    GREATEST,
    ROOT,
    ROUND,
    COMPARE,
    IS_PACKED = 16
};

/* The low bits of a fused operation say which operand is added.  */
enum {
    ADDEND_MASK = 3,
    NEGATES_PRODUCT = 4,
    NEGATES_ADDEND = 8
};

union real {
    uint64_t bits;
    uint32_t short_bits;
    double wide;
    float narrow;
};

static double get_real(const struct bytes *vector, unsigned offset, unsigned lane)
{
    uint64_t bits = get_lane(vector, offset, lane);
    return lane == sizeof(float) ? (union real){.short_bits = (uint32_t)bits}.narrow
                                 : (union real){bits}.wide;
}

static uint64_t bits_of(double value, unsigned lane)
{
    return lane == sizeof(float) ? (union real){.narrow = (float)value}.short_bits
                                 : (union real){.wide = value}.bits;
}

static uint64_t operate_on_reals(enum real_operation operation, double a, double b, unsigned lane,
                                 unsigned immediate)
{
    static double (*const roundings[])(double) = {nearbyint, floor, ceil, trunc};
    switch (operation) {
    case ADD:
        return bits_of(a + b, lane);
    case SUBTRACT:
        return bits_of(a - b, lane);
    case MULTIPLY:
        return bits_of(a * b, lane);
    case DIVIDE:
        return bits_of(a / b, lane);
    case LEAST:
        return bits_of(a < b ? a : b, lane);
    case GREATEST:
        return bits_of(a > b ? a : b, lane);
    case ROOT:
        return bits_of(sqrt(b), lane);
    case ROUND:
        return bits_of(roundings[immediate & 4 ? 0 : immediate & 3](b), lane);
    default: {
        /* AVX's next bit inverts the result for a NaN.  */
        const bool results[] = {a == b, a < b, a <= b, isunordered(a, b)};
        return -(uint64_t)((results[immediate & 3] != (immediate >> 2 & 1)) !=
                           (immediate & 8 && isunordered(a, b)));
    }
    }
}

static void compute_reals(struct machine *machine, const struct instruction *instruction)
{
    struct sources in = get_sources(machine, instruction);
    struct bytes out = in.a;
    unsigned lane = lane_of(instruction), operation = operation_of(instruction) & ~IS_PACKED;
    in.b.unknown |= operation == ROOT || operation == ROUND ? 0 : in.a.unknown;
    for (unsigned at = 0; at < (operation_of(instruction) & IS_PACKED ? in.size : lane); at += lane)
        set_lane(&out, at, lane,
                 operate_on_reals(operation, get_real(&in.a, at, lane), get_real(&in.b, at, lane),
                                  lane, in.immediate),
                 is_lane_unknown(&in.b, at, lane));
    if (instruction->operands->kind == OPERAND_VECTOR)
        set_bytes(machine, instruction, out, lane);
    else
        forget_results(machine, instruction);
}

static void fuse(struct machine *machine, const struct instruction *instruction)
{
    unsigned lane = lane_of(instruction), operation = operation_of(instruction),
             addend = operation & ADDEND_MASK;
    double values[3];
    bool is_unknown = false;
    for (unsigned i = 0; i < 3; i++) {
        struct bytes operand = get_bytes(machine, &instruction->operands[i]);
        values[i] = get_real(&operand, 0, lane);
        is_unknown |= is_lane_unknown(&operand, 0, lane);
    }
    double result =
        fma((operation & NEGATES_PRODUCT ? -1 : 1) * values[(addend + 1) % 3],
            values[(addend + 2) % 3], (operation & NEGATES_ADDEND ? -1 : 1) * values[addend]);
    struct bytes out = get_bytes(machine, instruction->operands);
    set_lane(&out, 0, lane, bits_of(result, lane), is_unknown);
    set_bytes(machine, instruction, out, lane);
}

static void compare_reals(struct machine *machine, const struct instruction *instruction)
{
    struct sources in = get_sources(machine, instruction);
    unsigned lane = lane_of(instruction);
    double a = get_real(&in.a, 0, lane), b = get_real(&in.b, 0, lane);
    machine->has_read_unknown = is_lane_unknown(&in.a, 0, lane) || is_lane_unknown(&in.b, 0, lane);
    set_flags(machine, isunordered(a, b) ? ZERO | PARITY | CARRY
                       : a < b           ? CARRY
                       : a == b          ? ZERO
                                         : 0);
}

/* From an integer, or from the other precision.  */
static void convert_to_real(struct machine *machine, const struct instruction *instruction)
{
    struct sources in = get_sources(machine, instruction);
    unsigned lane = lane_of(instruction), from = operation_of(instruction);
    unsigned size = from ? from : instruction->operands[instruction->n_operands - 1].size;
    double value =
        from ? get_real(&in.b, 0, from) : (double)sign_extended(get_lane(&in.b, 0, size), size);
    set_lane(&in.a, 0, lane, bits_of(value, lane), is_lane_unknown(&in.b, 0, size));
    set_bytes(machine, instruction, in.a, lane);
}

/* The operation says whether it truncates.  What does not fit becomes the least integer.  */
static void convert_to_integer(struct machine *machine, const struct instruction *instruction)
{
    struct bytes from = get_bytes(machine, &instruction->operands[1]);
    unsigned lane = lane_of(instruction), bits = 8 * instruction->operands->size - 1;
    double value = (operation_of(instruction) ? trunc : nearbyint)(get_real(&from, 0, lane));
    machine->has_read_unknown = is_lane_unknown(&from, 0, lane);
    set_operand(machine, instruction->operands,
                fabs(value) < ldexp(1, (int)bits) ? (uint64_t)(int64_t)value : UINT64_C(1) << bits);
}

#define SCALAR(rows, name, run, operation)                                                         \
    rows(name##SS, run, operation, 4), rows(name##SD, run, operation, 8)
#define ARITHMETIC(name, operation)                                                                \
    SCALAR(BOTH, name, compute_reals, operation),                                                  \
        BOTH(name##PS, compute_reals, (operation) | IS_PACKED, 4),                                 \
        BOTH(name##PD, compute_reals, (operation) | IS_PACKED, 8)
#define FUSED(name, signs)                                                                         \
    SCALAR(ROW, name##132, fuse, (signs) | 1), SCALAR(ROW, name##213, fuse, (signs) | 2),          \
        SCALAR(ROW, name##231, fuse, signs)

/* clang-format off */
const struct handler_row real_handlers[] = {
    ARITHMETIC(ADD, ADD), ARITHMETIC(SUB, SUBTRACT), ARITHMETIC(MUL, MULTIPLY), ARITHMETIC(DIV, DIVIDE),
    ARITHMETIC(MIN, LEAST), ARITHMETIC(MAX, GREATEST), ARITHMETIC(SQRT, ROOT), ARITHMETIC(ROUND, ROUND),
    ARITHMETIC(CMP, COMPARE), SCALAR(BOTH, COMI, compare_reals, 0), SCALAR(BOTH, UCOMI, compare_reals, 0),
    FUSED(VFMADD, 0), FUSED(VFMSUB, NEGATES_ADDEND), FUSED(VFNMADD, NEGATES_PRODUCT),
    FUSED(VFNMSUB, NEGATES_PRODUCT | NEGATES_ADDEND),
    SCALAR(BOTH, CVTSI2, convert_to_real, 0),
    BOTH(CVTSS2SD, convert_to_real, 4, 8), BOTH(CVTSD2SS, convert_to_real, 8, 4),
    BOTH(CVTSS2SI, convert_to_integer, false, 4), BOTH(CVTSD2SI, convert_to_integer, false, 8),
    BOTH(CVTTSS2SI, convert_to_integer, true, 4), BOTH(CVTTSD2SI, convert_to_integer, true, 8),
    {0}};
/* clang-format on */
