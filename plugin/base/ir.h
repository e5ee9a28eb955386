/* Small questions about GCC's intermediate forms, which are the same in every version.  */
#ifndef ARCPROF_PLUGIN_BASE_IR_H
#define ARCPROF_PLUGIN_BASE_IR_H

#include "plugin/base/gcc.h"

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

/* Of the current function, by GCC too.  */
static inline void forbid_cloning()
{
    add_attribute(cfun->decl, "noclone");
    cgraph_node::get(cfun->decl)->versionable = false;
}

static inline void add_attribute(tree decl, const char *name, uint64_t number)
{
    tree value = build_tree_list(NULL_TREE, build_int_cstu(uint64_type_node, number));
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

/* Clones share the list.  */
static inline void drop_attribute(tree decl, const char *name)
{
    DECL_ATTRIBUTES(decl) = remove_attribute(name, copy_list(DECL_ATTRIBUTES(decl)));
}

/* The function that NODE's code ends up in.  */
static inline cgraph_node *root_of(cgraph_node *node)
{
    return node->inlined_to ? node->inlined_to : node;
}

static inline cgraph_node *callee_of(const cgraph_edge *call)
{
    return call->callee->ultimate_alias_target();
}

static inline bool is_exported(tree decl)
{
    return TREE_PUBLIC(decl) && DECL_VISIBILITY(decl) == VISIBILITY_DEFAULT;
}

/* Once the unit is done: whether its assembly defines NODE.  */
static inline bool is_written_here(const symtab_node *node)
{
    return TREE_ASM_WRITTEN(node->decl) && node->definition && !node->in_other_partition &&
           !DECL_EXTERNAL(node->decl) && !node->transparent_alias;
}

/* Has the speculative CALL be made if the pointer is to TARGET.  */
void test_speculation_against(cgraph_edge *call, cgraph_node *target);

/* Whether CALL is sure to run the body that GCC has for its callee.  */
static inline bool reaches_own_definition(const cgraph_edge *call)
{
    availability known;
    call->callee->ultimate_alias_target(&known, root_of(call->caller));
    return known > AVAIL_INTERPOSABLE;
}

/* GCC may yet expand any other built-in function in line.  */
static inline bool stays_a_call(tree callee)
{
    return !fndecl_built_in_p(callee) || DECL_IS_MALLOC(callee) ||
           fndecl_built_in_p(callee, BUILT_IN_FREE) || fndecl_built_in_p(callee, BUILT_IN_REALLOC);
}

/* Whether an inliner may yet take CALL.  */
static inline bool is_undecided(const cgraph_edge *call)
{
    return call->inline_failed && callee_of(call)->definition &&
           cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR &&
           ipa_fn_summaries->get(callee_of(call)) && ipa_fn_summaries->get(root_of(call->caller));
}

/* The two kinds of value that a conditional move can pick.  */
static inline bool is_integer(tree type)
{
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_PRECISION(type) <= BITS_PER_WORD;
}

static inline bool is_real(tree type)
{
    return SCALAR_FLOAT_TYPE_P(type) && (TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode);
}

/* Whether PREDICATE holds for a statement of the current function.  */
template <class predicate> static bool any_statement(predicate holds)
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
            if (holds(gsi_stmt(i)))
                return true;
    return false;
}

template <class action> static void for_each_statement(action act)
{
    any_statement([&](gimple *stmt) {
        act(stmt);
        return false;
    });
}

/* Each SYMBOL_REF in the current function's instructions.  */
template <class action> static void for_each_symbol(action act)
{
    subrtx_iterator::array_type array;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn))
        if (NONDEBUG_INSN_P(insn))
            FOR_EACH_SUBRTX (part, array, PATTERN(insn), ALL)
                if (SYMBOL_REF_P(*part))
                    act(*part);
}

/* Whether STMT does nothing that a reader of the source would see.  */
static inline bool is_bookkeeping(const gimple *stmt)
{
    return is_gimple_debug(stmt) || gimple_clobber_p(stmt) || gimple_code(stmt) == GIMPLE_NOP ||
           gimple_code(stmt) == GIMPLE_PREDICT || gimple_call_internal_p(stmt, IFN_ASAN_MARK) ||
           gimple_call_internal_p(stmt, IFN_TSAN_FUNC_EXIT);
}

/* What STMT loads or stores, if that may alias anything, as a piece of a short form does.  */
static inline tree accessed_bytes(gimple *stmt)
{
    if (!gimple_assign_single_p(stmt))
        return NULL_TREE;
    tree place = gimple_store_p(stmt) ? gimple_assign_lhs(stmt) : gimple_assign_rhs1(stmt);
    return TREE_CODE(place) == MEM_REF && TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(place, 1)))
               ? place
               : NULL_TREE;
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

/* The compiler's guess at how likely ARC is to be taken, from 0 to 1.  */
double estimated_probability(edge arc);

/* SHARE is held between 0 and 1.  */
profile_probability probability_of(double share);

/* The position of the size among the arguments of memcpy or its kin; else -1.  */
int size_position(const gimple *stmt);
/* Whether STMT divides integers, or takes their remainder.  */
bool is_division(const gimple *stmt);

static inline bool is_scope(tree scope)
{
    return scope && TREE_CODE(scope) == BLOCK;
}

/* The scope of the inlined call that SCOPE lies in, or null.  */
tree enclosing_call(tree scope);

/* Of BB's instructions, with every jump short and without inline assembly.  */
uint32_t block_bytes(basic_block bb);
bool is_assembly(const rtx_insn *insn);

static inline rtx assembly_pattern(const std::string &text)
{
    return gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(text.c_str()), BUILTINS_LOCATION);
}

/* Keeps callers from relying on what the current function's instructions seem to leave of their
   registers, or to need of the stack.  */
static inline void hide_register_use()
{
    if (!has_any_attribute(cfun->decl, {"noipa"}))
        add_attribute(cfun->decl, "noipa");
}

/* The line of BB's first statement or instruction that has one, else of the function.  */
location_t block_location(basic_block bb);

/* An LTO link has no statements yet.  */
static inline location_t call_location(const cgraph_edge *call)
{
    return call->call_stmt ? gimple_location(call->call_stmt)
                           : DECL_SOURCE_LOCATION(call->caller->decl);
}

/* Whether BB, an arm of a branch, is at most one operation on integers that cannot trap, as in
   "x < q ? x : x - q".  With no profile GCC does that on both paths, and picks with a move.  */
bool is_one_operation(basic_block bb);

#endif
