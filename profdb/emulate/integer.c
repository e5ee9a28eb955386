/* The instructions on general registers.  Flags that the manuals leave undefined, or that compiled
   code does not read, are not worked out.  */
#include "profdb/emulate/machine.h"

enum operation {
    ADD,
    ADD_WITH_CARRY,
    SUBTRACT,
    SUBTRACT_WITH_BORROW,
    AND,
    OR,
    XOR,
    AND_NOT,
    LEFT,
    RIGHT,
    SIGNED_RIGHT,
    ROTATE_LEFT,
    ROTATE_RIGHT,
    OPERATION_MASK = 15,
    DISCARDS = 16, /* It sets only the flags.  */
    KEEPS_FLAGS = 32
};

static uint32_t flags_of(uint64_t result, unsigned size)
{
    result &= low_bits(8 * size);
    return (result ? 0 : ZERO) | (result >> (8 * size - 1) ? SIGN : 0) |
           (__builtin_parity(result & UINT8_MAX) ? 0 : PARITY);
}

static uint64_t add(uint64_t a, uint64_t b, bool carry, bool subtracts, unsigned size,
                    uint32_t *flags)
{
    b = subtracts ? ~b : b;
    uint64_t sum = a + b + (carry != subtracts), top = UINT64_C(1) << (8 * size - 1);
    bool carries = ((a & b) | ((a | b) & ~sum)) & top;
    *flags = flags_of(sum, size) | (carries != subtracts ? CARRY : 0) |
             ((a ^ sum) & (b ^ sum) & top ? OVERFLOW : 0);
    return sum;
}

static bool get_carry(struct machine *machine)
{
    machine->has_read_unknown |= machine->are_flags_unknown;
    return machine->flags & CARRY;
}

static void move(struct machine *machine, const struct instruction *instruction)
{
    set_operand(machine, &instruction->operands[0],
                get_operand(machine, &instruction->operands[1]));
}

static void move_signed(struct machine *machine, const struct instruction *instruction)
{
    const struct operand *from = &instruction->operands[1];
    set_operand(machine, instruction->operands,
                (uint64_t)sign_extended(get_operand(machine, from), from->size));
}

static void load_address(struct machine *machine, const struct instruction *instruction)
{
    uint64_t address;
    machine->has_read_unknown = !find_address(machine, &instruction->operands[1], &address);
    set_operand(machine, instruction->operands, address);
}

static void compute(struct machine *machine, const struct instruction *instruction)
{
    const struct operand *second = &instruction->operands[instruction->n_operands - 1],
                         *first = second - 1;
    enum operation operation = instruction->variant & OPERATION_MASK;
    uint64_t a = machine->last_value = get_operand(machine, first),
             b = get_operand(machine, second);
    if (operation >= SUBTRACT && operation != AND && operation != OR &&
        first->kind == OPERAND_GENERAL && second->kind == OPERAND_GENERAL &&
        first->number == second->number)
        machine->has_read_unknown = false;
    uint32_t flags;
    uint64_t result;
    if (operation <= SUBTRACT_WITH_BORROW) {
        bool carry = (operation == ADD_WITH_CARRY || operation == SUBTRACT_WITH_BORROW) &&
                     get_carry(machine);
        result = add(a, b, carry, operation >= SUBTRACT, first->size, &flags);
    } else {
        result = operation == AND   ? a & b
                 : operation == OR  ? a | b
                 : operation == XOR ? a ^ b
                                    : ~a & b;
        flags = flags_of(result, first->size);
    }
    set_flags(machine, flags);
    if (!(instruction->variant & DISCARDS))
        set_operand(machine, instruction->operands, result);
}

static void step_by_one(struct machine *machine, const struct instruction *instruction)
{
    uint32_t flags;
    uint64_t result = add(get_operand(machine, instruction->operands), 1, false,
                          instruction->variant == SUBTRACT, instruction->width, &flags);
    set_flags(machine, (flags & ~CARRY) | (machine->flags & CARRY));
    set_operand(machine, instruction->operands, result);
}

static void negate(struct machine *machine, const struct instruction *instruction)
{
    uint32_t flags;
    uint64_t result = add(0, get_operand(machine, instruction->operands), false, true,
                          instruction->width, &flags);
    set_flags(machine, flags);
    set_operand(machine, instruction->operands, result);
}

static void invert(struct machine *machine, const struct instruction *instruction)
{
    set_operand(machine, instruction->operands, ~get_operand(machine, instruction->operands));
}

static void shift(struct machine *machine, const struct instruction *instruction)
{
    const struct operand *amount = &instruction->operands[instruction->n_operands - 1];
    unsigned size = instruction->width, bits = 8 * size;
    uint64_t value = get_operand(machine, amount - 1),
             count = get_operand(machine, amount) & (size == 8 ? 63 : 31);
    enum operation operation = instruction->variant & OPERATION_MASK;
    uint64_t wide = operation == SIGNED_RIGHT ? (uint64_t)sign_extended(value, size) : value;
    unsigned turn = (operation == ROTATE_LEFT ? count : bits - count % bits) % bits;
    uint64_t result = operation == LEFT           ? value << count
                      : operation == RIGHT        ? value >> count
                      : operation == SIGNED_RIGHT ? (uint64_t)((int64_t)wide >> count)
                                                  : value << turn | value >> (bits - turn) % bits;
    if (count && !(instruction->variant & KEEPS_FLAGS) && operation <= SIGNED_RIGHT)
        set_flags(machine,
                  flags_of(result, size) | ((operation == LEFT ? value << (count - 1) >> (bits - 1)
                                                               : wide >> (count - 1)) &
                                            CARRY));
    set_operand(machine, instruction->operands, result);
}

static void shift_double(struct machine *machine, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    unsigned bits = 8 * instruction->width;
    uint64_t a = get_operand(machine, operands), b = get_operand(machine, operands + 1),
             count = get_operand(machine, operands + 2) % bits;
    uint64_t result = !count                         ? a
                      : instruction->variant == LEFT ? a << count | b >> (bits - count)
                                                     : a >> count | b << (bits - count);
    set_flags(machine, flags_of(result, instruction->width));
    set_operand(machine, operands, result);
}

/* Of A and B, which are SIZE bytes wide.  Returns the high half.  */
static uint64_t multiply_wide(uint64_t a, uint64_t b, unsigned size, bool is_signed)
{
    a = is_signed ? (uint64_t)sign_extended(a, size) : a;
    b = is_signed ? (uint64_t)sign_extended(b, size) : b;
    if (size < 8)
        return a * b >> 8 * size & low_bits(8 * size);
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t high = (a >> 32) * (b >> 32) + (middle >> 32) +
                    (((uint32_t)a * (b >> 32) + (uint32_t)middle) >> 32);
    return is_signed ? high - (a >> 63 ? b : 0) - (b >> 63 ? a : 0) : high;
}

static void multiply(struct machine *machine, const struct instruction *instruction)
{
    const struct operand *last = &instruction->operands[instruction->n_operands - 1];
    unsigned size = instruction->width;
    bool is_signed = instruction->variant, is_wide = instruction->n_operands == 1;
    uint64_t a = (is_wide ? get_register(machine, RAX) : get_operand(machine, last - 1)) &
                 low_bits(8 * size);
    uint64_t b = get_operand(machine, last) & low_bits(8 * size),
             high = multiply_wide(a, b, size, is_signed);
    bool fits = high == (is_signed && sign_extended(a * b, size) < 0 ? low_bits(8 * size) : 0);
    set_flags(machine, fits ? 0 : CARRY | OVERFLOW);
    if (!is_wide) {
        set_operand(machine, instruction->operands, a * b);
    } else if (size == 1) {
        set_register(machine, RAX, 2, high << 8 | (a * b & UINT8_MAX));
    } else {
        set_register(machine, RAX, size, a * b);
        set_register(machine, RDX, size, high);
    }
}

static void multiply_without_flags(struct machine *machine, const struct instruction *instruction)
{
    uint64_t a = get_register(machine, RDX) & low_bits(8 * instruction->width),
             b = get_operand(machine, &instruction->operands[2]);
    set_operand(machine, &instruction->operands[1], a * b);
    set_operand(machine, &instruction->operands[0], multiply_wide(a, b, instruction->width, false));
}

/* Compilers only extend the dividend into its high half, unless it has 128 bits.  */
static void divide(struct machine *machine, const struct instruction *instruction)
{
    unsigned size = instruction->width;
    bool is_signed = instruction->variant;
    uint64_t b = get_operand(machine, instruction->operands),
             a = get_register(machine, RAX) & low_bits(8 * size);
    uint64_t high = get_register(machine, RDX) & low_bits(8 * size);
    int64_t signed_a = sign_extended(a, size), signed_b = sign_extended(b, size);
    if (size == 1 || b == 0 || (is_signed && signed_b == -1 && signed_a == INT64_MIN) ||
        (is_signed ? high != (signed_a < 0 ? low_bits(8 * size) : 0)
                   : high >= b || (high && size < 8))) {
        forget_results(machine, instruction);
        return;
    }
    uint64_t quotient = is_signed ? (uint64_t)(signed_a / signed_b) : high ? a : a / b;
    uint64_t remainder = is_signed ? (uint64_t)(signed_a % signed_b) : high ? high : a % b;
    for (unsigned i = 0; high && !is_signed && i < 64; i++) {
        bool is_over = remainder >> 63;
        remainder = remainder << 1 | quotient >> 63;
        quotient = quotient << 1 | (is_over || remainder >= b);
        remainder -= quotient & 1 ? b : 0;
    }
    set_register(machine, RAX, size, quotient);
    set_register(machine, RDX, size, remainder);
}

static void widen(struct machine *machine, const struct instruction *instruction)
{
    set_register(machine, RAX, instruction->width,
                 (uint64_t)sign_extended(get_register(machine, RAX), instruction->width / 2));
}

static void spread_sign(struct machine *machine, const struct instruction *instruction)
{
    set_register(machine, RDX, instruction->width,
                 sign_extended(get_register(machine, RAX), instruction->width) < 0 ? UINT64_MAX
                                                                                   : 0);
}

static void test_bit(struct machine *machine, const struct instruction *instruction)
{
    uint64_t value = get_operand(machine, instruction->operands),
             number = get_operand(machine, &instruction->operands[1]);
    machine->has_read_unknown |=
        instruction->operands->kind == OPERAND_MEMORY && number / 8 >= instruction->width;
    uint64_t bit = UINT64_C(1) << (number & (8U * instruction->width - 1));
    set_flags(machine, (machine->flags & ZERO) | (value & bit ? CARRY : 0));
    if (instruction->variant != DISCARDS)
        set_operand(machine, instruction->operands,
                    instruction->variant == OR    ? value | bit
                    : instruction->variant == XOR ? value ^ bit
                                                  : value & ~bit);
}

/* The variant is the mnemonic.  */
static void count_bits(struct machine *machine, const struct instruction *instruction)
{
    uint64_t value = get_operand(machine, &instruction->operands[1]);
    unsigned bits = 8 * instruction->width, which = instruction->variant;
    unsigned lowest = value ? (unsigned)__builtin_ctzll(value) : bits,
             length = value ? 64 - (unsigned)__builtin_clzll(value) : 0;
    bool is_scan = which == ZYDIS_MNEMONIC_BSF || which == ZYDIS_MNEMONIC_BSR;
    unsigned result = which == ZYDIS_MNEMONIC_POPCNT  ? (unsigned)__builtin_popcountll(value)
                      : which == ZYDIS_MNEMONIC_LZCNT ? bits - length
                      : which == ZYDIS_MNEMONIC_BSR   ? length - 1
                                                      : lowest;
    set_flags(machine, is_scan || which == ZYDIS_MNEMONIC_POPCNT
                           ? (value ? 0 : ZERO)
                           : (value ? 0 : CARRY) | (result ? 0 : ZERO));
    if (value || !is_scan)
        set_operand(machine, instruction->operands, result);
}

static void take_low_bits(struct machine *machine, const struct instruction *instruction)
{
    uint64_t value = get_operand(machine, &instruction->operands[1]);
    unsigned which = instruction->variant;
    unsigned count = which == ZYDIS_MNEMONIC_BZHI
                         ? get_operand(machine, &instruction->operands[2]) & UINT8_MAX
                         : 0;
    uint64_t result = which == ZYDIS_MNEMONIC_BZHI   ? value & low_bits(count)
                      : which == ZYDIS_MNEMONIC_BLSR ? value & (value - 1)
                      : which == ZYDIS_MNEMONIC_BLSI ? value & -value
                                                     : value ^ (value - 1);
    bool carries = which == ZYDIS_MNEMONIC_BZHI ? count >= 8U * instruction->width
                                                : (value != 0) == (which == ZYDIS_MNEMONIC_BLSI);
    set_flags(machine, flags_of(result, instruction->width) | (carries ? CARRY : 0));
    set_operand(machine, instruction->operands, result);
}

static void swap_bytes(struct machine *machine, const struct instruction *instruction)
{
    uint64_t value = get_operand(machine, &instruction->operands[instruction->n_operands - 1]);
    set_operand(machine, instruction->operands,
                __builtin_bswap64(value) >> (64 - 8 * instruction->width));
}

/* The variant says whether the first gets the sum.  It is written first, as the second may be its
 * base.  */
static void exchange(struct machine *machine, const struct instruction *instruction)
{
    uint64_t a = get_operand(machine, instruction->operands),
             b = get_operand(machine, &instruction->operands[1]);
    uint32_t flags;
    if (instruction->variant) {
        b = add(a, b, false, false, instruction->width, &flags);
        set_flags(machine, flags);
    }
    set_operand(machine, instruction->operands, b);
    set_operand(machine, &instruction->operands[1], a);
}

static void compare_and_exchange(struct machine *machine, const struct instruction *instruction)
{
    uint64_t value = get_operand(machine, instruction->operands);
    uint32_t flags;
    add(get_register(machine, RAX), value, false, true, instruction->width, &flags);
    set_flags(machine, flags);
    if (flags & ZERO)
        move(machine, instruction);
    else
        set_register(machine, RAX, instruction->width, value);
}

#define ROW(name, run, variant)                                                                    \
    {                                                                                              \
        ZYDIS_MNEMONIC_##name, variant, run                                                        \
    }
#define NAMED(name, run) ROW(name, run, ZYDIS_MNEMONIC_##name)

/* clang-format off */
const struct handler_row integer_handlers[] = {
    ROW(MOV, move, 0), ROW(MOVZX, move, 0), ROW(MOVSX, move_signed, 0), ROW(MOVSXD, move_signed, 0),
    ROW(LEA, load_address, 0),
    ROW(ADD, compute, ADD), ROW(ADC, compute, ADD_WITH_CARRY),
    ROW(SUB, compute, SUBTRACT), ROW(SBB, compute, SUBTRACT_WITH_BORROW),
    ROW(AND, compute, AND), ROW(OR, compute, OR), ROW(XOR, compute, XOR), ROW(ANDN, compute, AND_NOT),
    ROW(CMP, compute, SUBTRACT | DISCARDS), ROW(TEST, compute, AND | DISCARDS),
    ROW(INC, step_by_one, ADD), ROW(DEC, step_by_one, SUBTRACT), ROW(NEG, negate, 0), ROW(NOT, invert, 0),
    ROW(SHL, shift, LEFT), ROW(SHR, shift, RIGHT), ROW(SAR, shift, SIGNED_RIGHT),
    ROW(ROL, shift, ROTATE_LEFT), ROW(ROR, shift, ROTATE_RIGHT), ROW(RORX, shift, ROTATE_RIGHT),
    ROW(SHLX, shift, LEFT | KEEPS_FLAGS), ROW(SHRX, shift, RIGHT | KEEPS_FLAGS),
    ROW(SARX, shift, SIGNED_RIGHT | KEEPS_FLAGS),
    ROW(SHLD, shift_double, LEFT), ROW(SHRD, shift_double, RIGHT),
    ROW(MUL, multiply, false), ROW(IMUL, multiply, true), ROW(MULX, multiply_without_flags, 0),
    ROW(DIV, divide, false), ROW(IDIV, divide, true),
    ROW(CBW, widen, 0), ROW(CWDE, widen, 0), ROW(CDQE, widen, 0),
    ROW(CWD, spread_sign, 0), ROW(CDQ, spread_sign, 0), ROW(CQO, spread_sign, 0),
    ROW(BT, test_bit, DISCARDS), ROW(BTS, test_bit, OR), ROW(BTR, test_bit, AND_NOT), ROW(BTC, test_bit, XOR),
    NAMED(BSF, count_bits), NAMED(BSR, count_bits), NAMED(TZCNT, count_bits), NAMED(LZCNT, count_bits),
    NAMED(POPCNT, count_bits),
    NAMED(BZHI, take_low_bits), NAMED(BLSR, take_low_bits), NAMED(BLSI, take_low_bits),
    NAMED(BLSMSK, take_low_bits),
    ROW(BSWAP, swap_bytes, 0), ROW(MOVBE, swap_bytes, 0),
    ROW(XCHG, exchange, false), ROW(XADD, exchange, true), ROW(CMPXCHG, compare_and_exchange, 0),
    {0}};
/* clang-format on */
