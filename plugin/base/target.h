/* Every difference between GCC's targets.  Only x86's headers define TARGET_X32.  */
#ifndef ARCPROF_PLUGIN_BASE_TARGET_H
#define ARCPROF_PLUGIN_BASE_TARGET_H

#include "plugin/base/gcc.h"

static inline bool target_is_x86_64()
{
#ifdef TARGET_X32
    return TARGET_LP64;
#else
    return false;
#endif
}

/* GCC's numbers for x86's segments.  */
const addr_space_t fs_address_space = 1, gs_address_space = 2;

/* The segment whose base is the thread pointer, or 0.  */
static inline addr_space_t thread_address_space()
{
#ifdef TARGET_X32
    return TARGET_64BIT ? fs_address_space : gs_address_space;
#else
    return 0;
#endif
}

/* Otherwise the instruction that reads it, if what it points at is known to be even; or null.  */
static inline const char *thread_pointer_assembly()
{
#ifdef GCC_AARCH64_H
    return "mrs\t%0, tpidr_el0";
#else
    return nullptr;
#endif
}

/* Whether INSN is an endbr64.  */
static inline bool is_branch_mark(const rtx_insn *insn ATTRIBUTE_UNUSED)
{
#ifdef TARGET_X32
    return NONJUMP_INSN_P(insn) && GET_CODE(PATTERN(insn)) == UNSPEC_VOLATILE &&
           XINT(PATTERN(insn), 1) == UNSPECV_NOP_ENDBR;
#else
    return false;
#endif
}

/* Whether an indirect call is one instruction, and not a retpoline.  */
static inline bool target_has_plain_indirect_calls()
{
#ifdef TARGET_X32
    return ix86_indirect_branch == indirect_branch_keep;
#else
    return true;
#endif
}

/* Whether the user has left it to GCC, and descriptors can be written in the usual way.  */
static inline bool target_leaves_tls_dialect_open()
{
#ifdef TARGET_X32
    return TARGET_LP64 && !global_options_set.x_ix86_tls_dialect && ix86_cmodel == CM_SMALL_PIC &&
           ix86_asm_dialect == ASM_ATT && target_has_plain_indirect_calls();
#else
    return false;
#endif
}

/* If INSN calls __tls_get_addr, its model, and under the global one the VARIABLE.  */
static inline tls_model tls_model_of_call(const rtx_insn *insn ATTRIBUTE_UNUSED,
                                          const_rtx *variable ATTRIBUTE_UNUSED)
{
#ifdef TARGET_X32
    rtx pattern = CALL_P(insn) ? PATTERN(insn) : pc_rtx;
    for (int i = 0; GET_CODE(pattern) == PARALLEL && i < XVECLEN(pattern, 0); i++) {
        rtx part = XVECEXP(pattern, 0, i);
        if (GET_CODE(part) == UNSPEC && XINT(part, 1) == UNSPEC_TLS_LD_BASE)
            return TLS_MODEL_LOCAL_DYNAMIC;
        if (GET_CODE(part) == UNSPEC && XINT(part, 1) == UNSPEC_TLS_GD) {
            *variable = XVECEXP(part, 0, 0);
            return TLS_MODEL_GLOBAL_DYNAMIC;
        }
    }
#endif
    return TLS_MODEL_NONE;
}

/* Whether the current function is for an x86-64 with SSE2 and no AVX, and the user has forbidden
   none of what x86-64-v3 adds.  */
static inline bool target_leaves_avx_open()
{
#ifdef TARGET_X32
    const HOST_WIDE_INT added =
        OPTION_MASK_ISA_SSE3 | OPTION_MASK_ISA_SSSE3 | OPTION_MASK_ISA_SSE4_1 |
        OPTION_MASK_ISA_SSE4_2 | OPTION_MASK_ISA_AVX | OPTION_MASK_ISA_AVX2 | OPTION_MASK_ISA_BMI |
        OPTION_MASK_ISA_BMI2 | OPTION_MASK_ISA_POPCNT | OPTION_MASK_ISA_LZCNT;
    return TARGET_LP64 && TARGET_SSE2 && ix86_fpmath == FPMATH_SSE && !TARGET_AVX &&
           !(ix86_isa_flags_explicit & ~ix86_isa_flags & added) &&
           (ix86_cmodel == CM_SMALL || ix86_cmodel == CM_SMALL_PIC);
#else
    return false;
#endif
}

/* Whether the target may copy and clear with "rep", and the user has not said when.  */
static inline bool target_leaves_stringops_open()
{
#ifdef TARGET_X32
    return TARGET_64BIT && ix86_stringop_alg == no_stringop && !ix86_tune_memcpy_strategy &&
           !ix86_tune_memset_strategy && !TARGET_INLINE_ALL_STRINGOPS &&
           !TARGET_INLINE_STRINGOPS_DYNAMICALLY;
#else
    return false;
#endif
}

/* Has such a target call the library instead, or not.  */
static inline void call_library_for_stringops(bool calls ATTRIBUTE_UNUSED)
{
#ifdef TARGET_X32
    ix86_stringop_alg = calls ? libcall : no_stringop;
#endif
}

#endif
