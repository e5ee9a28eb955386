#include "profdb/emulate/decode.h"

#include <Zydis/Register.h>
#include <libiberty.h>

static bool is_general(ZydisRegister name)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(name);
    return class >= ZYDIS_REGCLASS_GPR8 && class <= ZYDIS_REGCLASS_GPR64;
}

static uint8_t general_number(ZydisRegister name)
{
    return is_general(name) ? (uint8_t)ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(
                                  ZYDIS_MACHINE_MODE_LONG_64, name))
                            : NO_REGISTER;
}

static struct operand register_operand(ZydisRegister name)
{
    ZydisRegisterClass class = ZydisRegisterGetClass(name);
    struct operand operand = {.size = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, name) / 8,
                              .number = is_general(name) ? general_number(name)
                                                         : (uint8_t)ZydisRegisterGetId(name)};
    operand.kind = name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH       ? OPERAND_HIGH_BYTE
                   : is_general(name)                                           ? OPERAND_GENERAL
                   : class >= ZYDIS_REGCLASS_XMM && class <= ZYDIS_REGCLASS_ZMM ? OPERAND_VECTOR
                   : class == ZYDIS_REGCLASS_MASK                               ? OPERAND_MASK
                                                                                : OPERAND_OTHER;
    return operand;
}

static struct operand memory_operand(const ZydisDecodedInstruction *decoded,
                                     const ZydisDecodedOperand *from)
{
    bool is_odd = from->mem.type == ZYDIS_MEMOP_TYPE_VSIB || from->mem.segment == ZYDIS_REGISTER_GS;
    unsigned size = from->size / 8;
    return (struct operand){OPERAND_MEMORY,
                            (from->mem.base == ZYDIS_REGISTER_RIP ? IS_RELATIVE : 0) |
                                (from->mem.segment == ZYDIS_REGISTER_FS ? IS_THREAD_LOCAL : 0) |
                                (decoded->address_width < 64 ? HAS_SHORT_ADDRESS : 0) |
                                (is_odd ? HAS_UNKNOWN_ADDRESS : 0),
                            size < WIDEST_ACCESS ? size : WIDEST_ACCESS,
                            general_number(from->mem.base),
                            general_number(from->mem.index),
                            from->mem.scale,
                            from->mem.disp.value};
}

static void add_operand(struct instruction *instruction, const ZydisDecodedInstruction *decoded,
                        const ZydisDecodedOperand *from)
{
    struct operand operand =
        from->type == ZYDIS_OPERAND_TYPE_REGISTER ? register_operand(from->reg.value)
        : from->type == ZYDIS_OPERAND_TYPE_MEMORY ? memory_operand(decoded, from)
        : from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE
            ? (struct operand){OPERAND_IMMEDIATE, from->imm.is_relative ? IS_RELATIVE : 0,
                               sizeof(uint64_t), .value = from->imm.value.s}
            : (struct operand){OPERAND_OTHER};
    operand.traits |= from->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? IS_WRITTEN : 0;
    if (from->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
        instruction->hidden_writes |= operand.kind == OPERAND_GENERAL && operand.traits & IS_WRITTEN
                                          ? 1U << operand.number
                                          : 0;
    else if (from->encoding == ZYDIS_OPERAND_ENCODING_MASK)
        instruction->mask = operand.number;
    else if (instruction->n_operands < OPERAND_LIMIT)
        instruction->operands[instruction->n_operands++] = operand;
}

static const struct handler_row *find_row(ZydisMnemonic mnemonic)
{
    static const struct handler_row *const tables[] = {integer_handlers, control_handlers,
                                                       vector_handlers, real_handlers};
    for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
        for (const struct handler_row *row = tables[i]; row->run; row++)
            if (row->mnemonic == mnemonic)
                return row;
    return NULL;
}

/* MMX has the mnemonics of SSE, and AVX-512 can spread one lane of memory over a vector.  */
static bool is_usual_form(const ZydisDecodedInstruction *decoded,
                          const struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->n_operands; i++)
        if (instruction->operands[i].kind == OPERAND_OTHER)
            return false;
    return decoded->avx.broadcast.mode == ZYDIS_BROADCAST_MODE_INVALID ||
           decoded->avx.broadcast.is_static;
}

static void choose_handler(const ZydisDecodedInstruction *decoded, struct instruction *instruction)
{
    const struct handler_row *row =
        is_usual_form(decoded, instruction) ? find_row(decoded->mnemonic) : NULL;
    bool has_condition =
        (decoded->opcode & 0xf0) == (decoded->opcode_map == ZYDIS_OPCODE_MAP_0F ? 0x80 : 0x70);
    instruction->variant = row ? row->variant : 0;
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        instruction->run = has_condition ? jump_if : stop;
        break;
    case ZYDIS_CATEGORY_CMOV:
        instruction->run = move_if;
        break;
    case ZYDIS_CATEGORY_SETCC:
        instruction->run = set_if;
        break;
    case ZYDIS_CATEGORY_STRINGOP:
        instruction->run = run_string;
        break;
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_INTERRUPT:
        instruction->run = stop;
        break;
    default:
        instruction->run = row ? row->run : forget_results;
    }
}

bool decode(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    /* Without a shadow stack, its instructions do nothing.  */
    ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_CET, false);
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &decoded, operands)))
        return false;
    for (unsigned i = 0; i < decoded.operand_count; i++)
        add_operand(instruction, &decoded, &operands[i]);
    instruction->length = decoded.length;
    instruction->opcode = decoded.opcode;
    instruction->width = decoded.operand_width / 8;
    instruction->zeroes_masked = decoded.avx.mask.mode == ZYDIS_MASK_MODE_ZEROING;
    instruction->clears_upper = decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    instruction->writes_flags =
        decoded.cpu_flags &&
        (decoded.cpu_flags->modified | decoded.cpu_flags->set_0 | decoded.cpu_flags->set_1);
    instruction->repeats = decoded.attributes & ZYDIS_ATTRIB_HAS_REP;
    instruction->visited.is_call =
        decoded.mnemonic == ZYDIS_MNEMONIC_CALL || decoded.mnemonic == ZYDIS_MNEMONIC_JMP;
    choose_handler(&decoded, instruction);
    return true;
}
