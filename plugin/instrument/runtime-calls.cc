#include "plugin/instrument/runtime-calls.h"

#include "plugin/instrument/increments.h"

void make_runtime_symbol(tree decl)
{
    TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
}

static std::string move_stack_pointer(int bytes)
{
    std::string amount = std::to_string(bytes);
    return "{leaq " + amount + "(%%rsp), %%rsp|lea rsp, [rsp" + (bytes > 0 ? "+" : "") + amount +
           "]}";
}

gimple *build_preserving_call(const char *entry, const std::vector<tree> &operands, tree result)
{
    const int red_zone = 128;
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr, *clobbers = nullptr;
    std::string text = move_stack_pointer(-red_zone);
    for (tree operand : operands) {
        vec_safe_push(inputs, asm_operand("r", operand));
        text += "\n\tpush %" + std::to_string(inputs->length());
    }
    text += std::string("\n\tcall ") + entry + "\n\t";
    if (result) {
        vec_safe_push(outputs, asm_operand("=r", result));
        text += "pop %0\n\t" + move_stack_pointer(red_zone + 8 * (operands.size() - 1));
    } else {
        text += move_stack_pointer(red_zone);
    }
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
    gasm *call = gimple_build_asm_vec(text.c_str(), inputs, outputs, clobbers, nullptr);
    gimple_asm_set_volatile(call, true);
    if (result)
        SSA_NAME_DEF_STMT(result) = call;
    return call;
}
