/* Reading and writing an instruction's operands.  The host is little-endian, as the guest is.  */
#include "profdb/emulate/machine.h"

#include <string.h>

/* Where code built with a stack protector finds its canary.  */
static const int64_t canary_offset = 0x28;

bool find_address(const struct machine *machine, const struct operand *operand, uint64_t *address)
{
    *address = machine->registers[operand->number] +
               machine->registers[operand->index] * operand->scale + (uint64_t)operand->value;
    *address += operand->traits & IS_RELATIVE ? machine->address : 0;
    *address &= operand->traits & HAS_SHORT_ADDRESS ? UINT32_MAX : UINT64_MAX;
    *address += operand->traits & IS_THREAD_LOCAL ? machine->thread_pointer : 0;
    return !((machine->unknown_registers >> operand->number |
              machine->unknown_registers >> operand->index) &
             1) &&
           !(operand->traits & HAS_UNKNOWN_ADDRESS) &&
           !(operand->traits & IS_THREAD_LOCAL && !machine->thread_pointer);
}

static uint64_t load(struct machine *machine, const struct operand *operand, void *data)
{
    uint64_t address;
    return find_address(machine, operand, &address)
               ? memory_load(&machine->memory, address, data, operand->size)
               : low_bits(operand->size);
}

uint64_t get_operand(struct machine *machine, const struct operand *operand)
{
    uint64_t value = 0;
    switch (operand->kind) {
    case OPERAND_GENERAL:
        return get_register(machine, operand->number) & low_bits(8 * operand->size);
    case OPERAND_HIGH_BYTE:
        return get_register(machine, operand->number) >> 8 & UINT8_MAX;
    case OPERAND_IMMEDIATE:
        return (uint64_t)operand->value + (operand->traits & IS_RELATIVE ? machine->address : 0);
    case OPERAND_MASK:
        machine->has_read_unknown |= machine->unknown_masks >> operand->number & 1;
        return machine->masks[operand->number];
    case OPERAND_MEMORY:
        /* With no thread pointer: whatever the canary is compared with, it is equal.  */
        if (operand->traits & IS_THREAD_LOCAL && !machine->thread_pointer &&
            operand->value == canary_offset)
            return machine->last_value;
        machine->has_read_unknown |= operand->size > sizeof value || load(machine, operand, &value);
        return value;
    default:
        machine->has_read_unknown = true;
        return 0;
    }
}

void set_operand(struct machine *machine, const struct operand *operand, uint64_t value)
{
    uint64_t address;
    if (operand->kind == OPERAND_GENERAL) {
        set_register(machine, operand->number, operand->size, value);
    } else if (operand->kind == OPERAND_HIGH_BYTE) {
        set_register(machine, operand->number, 2,
                     (get_register(machine, operand->number) & UINT8_MAX) | value << 8);
    } else if (operand->kind == OPERAND_MASK) {
        machine->masks[operand->number] = value;
        machine->unknown_masks = (machine->unknown_masks & ~(1U << operand->number)) |
                                 (uint32_t)machine->has_read_unknown << operand->number;
    } else if (operand->kind == OPERAND_MEMORY && operand->size <= sizeof value &&
               find_address(machine, operand, &address)) {
        memory_store(&machine->memory, address, &value, operand->size,
                     machine->has_read_unknown ? UINT64_MAX : 0);
    }
}

struct bytes get_bytes(struct machine *machine, const struct operand *operand)
{
    struct bytes value = {{0}, 0};
    if (operand->kind == OPERAND_VECTOR) {
        memcpy(value.data, machine->vectors[operand->number].data, operand->size);
        value.unknown = machine->vectors[operand->number].unknown & low_bits(operand->size);
    } else if (operand->kind == OPERAND_MEMORY) {
        value.unknown = load(machine, operand, value.data);
    } else {
        uint64_t word = get_operand(machine, operand);
        memcpy(value.data, &word, sizeof word);
        value.unknown = machine->has_read_unknown ? low_bits(operand->size) : 0;
        machine->has_read_unknown = false;
    }
    return value;
}

static void apply_mask(struct machine *machine, const struct instruction *instruction,
                       struct bytes *value, unsigned lane)
{
    struct bytes old = instruction->zeroes_masked ? (struct bytes){{0}, 0}
                                                  : get_bytes(machine, instruction->operands);
    for (unsigned i = 0; i < instruction->operands->size; i++)
        if (!(machine->masks[instruction->mask] >> i / lane & 1)) {
            value->data[i] = old.data[i];
            value->unknown =
                (value->unknown & ~(UINT64_C(1) << i)) | (old.unknown & UINT64_C(1) << i);
        }
    value->unknown |= machine->unknown_masks >> instruction->mask & 1 ? UINT64_MAX : 0;
}

void set_bytes(struct machine *machine, const struct instruction *instruction, struct bytes value,
               unsigned lane)
{
    const struct operand *operand = instruction->operands;
    if (instruction->mask)
        apply_mask(machine, instruction, &value, lane);
    value.unknown &= low_bits(operand->size);
    uint64_t address, word;
    if (operand->kind == OPERAND_VECTOR) {
        struct bytes *vector = &machine->vectors[operand->number];
        if (instruction->clears_upper)
            *vector = (struct bytes){{0}, 0};
        memcpy(vector->data, value.data, operand->size);
        vector->unknown = (vector->unknown & ~low_bits(operand->size)) | value.unknown;
    } else if (operand->kind != OPERAND_MEMORY) {
        memcpy(&word, value.data, sizeof word);
        machine->has_read_unknown = value.unknown != 0;
        set_operand(machine, operand, word);
    } else if (find_address(machine, operand, &address)) {
        memory_store(&machine->memory, address, value.data, operand->size, value.unknown);
    }
}

void forget_results(struct machine *machine, const struct instruction *instruction)
{
    static const uint8_t anything[WIDEST_ACCESS];
    machine->has_read_unknown = true;
    for (unsigned i = 0; i < instruction->n_operands; i++) {
        const struct operand *operand = &instruction->operands[i];
        uint64_t address;
        if (!(operand->traits & IS_WRITTEN))
            continue;
        if (operand->kind == OPERAND_VECTOR)
            machine->vectors[operand->number].unknown = UINT64_MAX;
        else if (operand->kind != OPERAND_MEMORY)
            set_operand(machine, operand, 0);
        else if (find_address(machine, operand, &address))
            memory_store(&machine->memory, address, anything, operand->size, UINT64_MAX);
    }
    machine->unknown_registers |= instruction->hidden_writes;
    machine->are_flags_unknown |= instruction->writes_flags;
}
