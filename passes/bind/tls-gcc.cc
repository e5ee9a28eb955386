/* __tls_get_addr is reached through the PLT, and looks in two tables.  The function in a descriptor
   is chosen by the dynamic linker, and for a library that was loaded at the start it is one load.

   -mtls-dialect=gnu2 would also have GCC keep values in registers across it, and before 2.40 glibc
   may spoil the vector ones.  Here the call is exchanged when registers have long been allocated,
   so no more is assumed of it than of any call.  */
#include "passes/bind/tls-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/bind/bind.h"
#include "profdb/base/names.h"
}

namespace
{

/* A weak one may have no definition, or another name in the assembly.  mold lets another module
   replace one that is protected.  */
bool can_describe(const_rtx variable)
{
    tree decl = variable ? SYMBOL_REF_DECL(variable) : NULL_TREE;
    return decl && !DECL_WEAK(decl) && DECL_VISIBILITY(decl) != VISIBILITY_PROTECTED &&
           is_plain_symbol(assembler_name(decl));
}

/* An exported one could prove to be in another module.  */
const_rtx some_local_variable()
{
    const_rtx found = nullptr;
    for_each_symbol([&](const_rtx symbol) {
        if (!found && SYMBOL_REF_TLS_MODEL(symbol) == TLS_MODEL_LOCAL_DYNAMIC &&
            can_describe(symbol) && !is_exported(SYMBOL_REF_DECL(symbol)))
            found = symbol;
    });
    return found;
}

/* The local model wants the start of the module's block.  _TLS_MODULE_BASE_ names that, but a
   partial link by lld spoils it.  */
void replace_call(rtx_insn *call, tls_model model, const std::string &variable)
{
    std::string text = "leaq " + variable + "@TLSDESC(%rip), %rax\n\tcall *" + variable +
                       "@TLSCALL(%rax)\n\taddq %fs:0, %rax";
    if (model == TLS_MODEL_LOCAL_DYNAMIC)
        text += "\n\tsubq $" + variable + "@dtpoff, %rax";
    emit_insn_before_setloc(assembly_pattern(text), call, INSN_LOCATION(call));
    delete_insn(call);
    hide_register_use();
}

} // namespace

/* Sanitizers learn of a thread's variables by intercepting __tls_get_addr, and gold finds it a
 * larger stack.  */
bool may_use_tls_descriptors()
{
    return has_counts_for_speed() && flag_shlib && !arguments.freestanding && !flag_sanitize &&
           !flag_split_stack && target_leaves_tls_dialect_open();
}

unsigned use_tls_descriptors()
{
    basic_block bb;
    rtx_insn *insn, *next;
    FOR_EACH_BB_FN (bb, cfun) {
        if (!guard_pays(executions(bb->count), effective_weight()))
            continue;
        FOR_BB_INSNS_SAFE (bb, insn, next) {
            const_rtx variable = nullptr;
            tls_model model = tls_model_of_call(insn, &variable);
            if (model == TLS_MODEL_LOCAL_DYNAMIC)
                variable = some_local_variable();
            if (!can_describe(variable))
                continue;
            explain(INSN_LOCATION(insn), "used a TLS descriptor in place of __tls_get_addr");
            replace_call(insn, model, assembler_name(SYMBOL_REF_DECL(variable)));
        }
    }
    return 0;
}
