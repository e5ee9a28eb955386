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

void replace_call(rtx_insn *call, const std::string &variable)
{
    std::string text = "leaq " + variable + "@TLSDESC(%rip), %rax\n\tcall *" + variable +
                       "@TLSCALL(%rax)\n\taddq %fs:0, %rax";
    emit_insn_before_setloc(assembly_pattern(text), call, INSN_LOCATION(call));
    delete_insn(call);
    hide_register_use();
}

} // namespace

/* Sanitizers learn of a thread's variables by intercepting __tls_get_addr.  */
bool may_use_tls_descriptors()
{
    return has_counts_for_speed() && flag_shlib && !arguments.freestanding && !flag_sanitize &&
           target_leaves_tls_dialect_open();
}

unsigned use_tls_descriptors()
{
    basic_block bb;
    rtx_insn *insn, *next;
    FOR_EACH_BB_FN (bb, cfun) {
        if (!guard_pays(executions(bb->count), profile_weight()))
            continue;
        FOR_BB_INSNS_SAFE (bb, insn, next) {
            const char *variable = CALL_P(insn) ? thread_variable_sought_by(insn) : nullptr;
            if (!variable || !is_plain_symbol(variable))
                continue;
            explain(INSN_LOCATION(insn), "used a TLS descriptor in place of __tls_get_addr");
            replace_call(insn, variable);
        }
    }
    return 0;
}
