/* Small questions about GCC's intermediate forms, which are the same in every version.  */
#ifndef ARCPROF_IR_H
#define ARCPROF_IR_H

#include "plugin/gcc.h"

static inline const char *assembler_name(tree decl)
{
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return name + (name[0] == '*');
}

/* Whether PROBABILITY is unknown or above zero.  */
static inline bool is_possible(profile_probability probability)
{
    return !probability.initialized_p() || probability > profile_probability::never();
}

/* Whether the function DECL, or its type, has one of these attributes.  */
static inline bool has_any_attribute(tree decl, std::initializer_list<const char *> names)
{
    for (const char *name : names)
        if (lookup_attribute(name, DECL_ATTRIBUTES(decl)) ||
            lookup_attribute(name, TYPE_ATTRIBUTES(TREE_TYPE(decl))))
            return true;
    return false;
}

static inline void add_attribute(tree decl, const char *name)
{
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), NULL_TREE, DECL_ATTRIBUTES(decl));
}

/* Whether STMT does nothing that a reader of the source would see.  */
static inline bool is_bookkeeping(const gimple *stmt)
{
    return is_gimple_debug(stmt) || gimple_clobber_p(stmt) || gimple_code(stmt) == GIMPLE_NOP ||
           gimple_code(stmt) == GIMPLE_PREDICT || gimple_call_internal_p(stmt, IFN_ASAN_MARK) ||
           gimple_call_internal_p(stmt, IFN_TSAN_FUNC_EXIT);
}

/* Whether STMT chooses among its block's successors by a value.  */
static inline bool is_test(gimple *stmt)
{
    return is_a<gcond *>(stmt) || is_a<gswitch *>(stmt) || computed_goto_p(stmt);
}

/* Such assembly may be a system call, or a switch of stacks.  */
static inline bool may_not_come_back(const gasm *assembly)
{
    return gimple_asm_volatile_p(assembly) && *gimple_asm_string(assembly);
}

#endif
