#include "plugin/instrument/runtime-calls.h"

#include "plugin/base/ir.h"
#include "plugin/instrument/increments.h"

void make_runtime_symbol(tree decl)
{
    TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
}

gimple *build_runtime_call(const char *name, const std::vector<tree> &operands, tree result)
{
    std::vector<tree> types;
    auto_vec<tree> values;
    for (tree operand : operands) {
        types.push_back(TREE_TYPE(operand));
        values.safe_push(operand);
    }
    tree callee =
        build_fn_decl(name, build_function_type_array(result ? TREE_TYPE(result) : void_type_node,
                                                      types.size(), types.data()));
    make_runtime_symbol(callee);
    /* Else it would be taken for a way to longjmp.  */
    add_attribute(callee, "leaf");
    gcall *call = gimple_build_call_vec(callee, values);
    if (result)
        gimple_call_set_lhs(call, result);
    return call;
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
    /* The result comes back in a word of the stack.  */
    int n_words = MAX(operands.size(), result != NULL_TREE);
    std::string text = move_stack_pointer(-red_zone - 8 * (n_words - int(operands.size())));
    for (tree operand : operands) {
        vec_safe_push(inputs, asm_operand("r", operand));
        text += "\n\tpush %" + std::to_string(inputs->length());
    }
    text += std::string("\n\tcall ") + entry + "\n\t";
    if (result) {
        vec_safe_push(outputs, asm_operand("=r", result));
        text += "pop %0\n\t" + move_stack_pointer(red_zone + 8 * (n_words - 1));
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
