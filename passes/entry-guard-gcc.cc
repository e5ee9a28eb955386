#include "passes/entry-guard-gcc.h"

#include "plugin/base/ir.h"
#include "plugin/base/target.h"

void jump_at_entry(const char *state, const char *version)
{
    /* The mark of an indirect branch's target must stay first.  */
    rtx_insn *last = get_insns();
    gcc_assert(NOTE_P(last));
    for (rtx_insn *insn = last;
         insn && (NOTE_P(insn) || DEBUG_INSN_P(insn) || is_branch_mark(insn));
         insn = NEXT_INSN(insn))
        last = is_branch_mark(insn) ? insn : last;
    /* cmpb $1, STATE(%rip), in either of the assembler's dialects.  */
    std::string text = ".byte 0x80, 0x3d\n\t.long ";
    text.append(state).append(" - . - 5\n\t.byte 1\n\tje (").append(version).append(")");
    rtx_insn *guard = emit_insn_after_noloc(assembly_pattern(text), last, nullptr);
    INSN_LOCATION(guard) = DECL_SOURCE_LOCATION(cfun->decl);
    hide_register_use();
    /* Callers of a static function align the stack only as far as it asks, and the version expects
       all that the ABI promises.  */
    crtl->preferred_stack_boundary = MAX(crtl->preferred_stack_boundary, PREFERRED_STACK_BOUNDARY);
}
