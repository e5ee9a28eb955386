/* The source checksum: a hash of a function's statements as the gimplifier leaves them, before
   any inlining or optimisation, so that it changes only when the function's own logic does.

   It leaves out what edits elsewhere disturb: locations; the names of locals; the names of
   functions, which go into a list of their own; the sizes that scale pointer arithmetic; and
   constants that are merely passed on to a callee, a caller or memory, as __LINE__ is.  */
#include "plugin/source.h"

#include "plugin/tree-hash.h"

namespace
{

std::map<uint64_t, source_function> sources;
std::map<unsigned, const source_function *> origins; /* By DECL_UID.  */

/* An arm of a test: the statements from its label to the next label or test.  */
struct arm {
    uint64_t outline = 0;     /* What they do, without the constants passed on.  */
    std::vector<tree> passed; /* Those constants.  */
};

class source_hasher final : tree_hasher
{
  public:
    struct source run(tree decl);

  private:
    uint64_t local(tree variable, bool) override;
    uint64_t function_name(tree decl) override;
    void survey(gimple *stmt);
    void spread_decisive();
    uint64_t passed_operand(tree value);
    uint64_t assignment(const gassign *assign);
    uint64_t call(const gcall *call);
    uint64_t statement(gimple *stmt);
    uint64_t order_of_arms(const gcond *test);

    std::vector<uint64_t> m_callees;
    hash_map<tree, unsigned> m_callee_numbers;
    hash_map<tree, uint64_t> m_locals;
    hash_set<tree> m_decisive; /* Variables that a test or a computation reads.  */
    std::multimap<tree, tree> m_copied_from;
    hash_map<tree, unsigned HOST_WIDE_INT> m_element_sizes; /* Of pointers' offsets.  */
    hash_set<tree> m_targets;                               /* Labels that are jumped to.  */
    std::map<tree, arm> m_arms;
    arm *m_arm = nullptr;
    uint64_t m_n_named = 0;
};

bool is_temporary(tree value)
{
    return TREE_CODE(value) == SSA_NAME || (VAR_P(value) && DECL_ARTIFICIAL(value));
}

/* A variable stands for the order in which it first appears, and a temporary for what was last
   assigned to it: how many temporaries GCC makes depends on its options.  */
uint64_t source_hasher::local(tree variable, bool)
{
    bool seen;
    uint64_t &meaning = m_locals.get_or_insert(variable, &seen);
    if (!seen)
        meaning = is_temporary(variable) ? 0 : hash_word(4, m_n_named++);
    return meaning;
}

uint64_t source_hasher::function_name(tree decl)
{
    bool seen;
    unsigned &number = m_callee_numbers.get_or_insert(decl, &seen);
    if (!seen) {
        uint64_t name = name_hash(assembler_name(decl));
        /* A built-in function and its library twin are two declarations of one name.  */
        auto twin = fndecl_built_in_p(decl) ? std::find(m_callees.begin(), m_callees.end(), name)
                                            : m_callees.end();
        number = twin - m_callees.begin();
        if (twin == m_callees.end())
            m_callees.push_back(name);
    }
    return hash_word(5, number);
}

unsigned HOST_WIDE_INT pointee_size(tree pointer)
{
    tree size = TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(pointer)));
    return size && tree_fits_uhwi_p(size) && !integer_zerop(size) ? tree_to_uhwi(size) : 1;
}

void source_hasher::survey(gimple *stmt)
{
    gassign *assign = dyn_cast<gassign *>(stmt);
    if (assign && (gimple_assign_single_p(assign) || gimple_assign_cast_p(assign)))
        m_copied_from.emplace(gimple_assign_lhs(assign), gimple_assign_rhs1(assign));
    else if (assign || is_a<gcond *>(stmt) || is_a<gswitch *>(stmt))
        for (unsigned i = assign ? 1 : 0; i < gimple_num_ops(stmt); i++)
            if (gimple_op(stmt, i))
                m_decisive.add(gimple_op(stmt, i));
    if (assign && gimple_assign_rhs_code(assign) == POINTER_PLUS_EXPR)
        m_element_sizes.put(gimple_assign_rhs2(assign), pointee_size(gimple_assign_rhs1(assign)));

    for (unsigned i = 0; !is_a<glabel *>(stmt) && i < gimple_num_ops(stmt); i++) {
        tree op = gimple_op(stmt, i);
        if (op && TREE_CODE(op) == CASE_LABEL_EXPR)
            op = CASE_LABEL(op);
        if (op && TREE_CODE(op) == LABEL_DECL)
            m_targets.add(op);
    }
}

void source_hasher::spread_decisive()
{
    std::vector<tree> pending;
    for (tree variable : m_decisive)
        pending.push_back(variable);
    while (!pending.empty()) {
        auto copies = m_copied_from.equal_range(pending.back());
        pending.pop_back();
        for (auto copy = copies.first; copy != copies.second; ++copy)
            if (!m_decisive.add(copy->second))
                pending.push_back(copy->second);
    }
}

/* The string or number that VALUE is, or null.  */
tree literal_of(tree value)
{
    tree base = TREE_CODE(value) == ADDR_EXPR ? get_base_address(TREE_OPERAND(value, 0)) : value;
    return base && CONSTANT_CLASS_P(base) ? base : NULL_TREE;
}

uint64_t source_hasher::passed_operand(tree value)
{
    if (value && m_arm && literal_of(value))
        m_arm->passed.push_back(literal_of(value));
    return operand(value, false);
}

uint64_t source_hasher::assignment(const gassign *assign)
{
    tree lhs = gimple_assign_lhs(assign), first = gimple_assign_rhs1(assign);
    tree second = gimple_assign_rhs2(assign);
    tree_code code = gimple_assign_rhs_code(assign);
    if (gimple_assign_single_p(assign))
        return m_decisive.contains(lhs) ? operand(first, true) : passed_operand(first);

    unsigned HOST_WIDE_INT *scaled = code == MULT_EXPR ? m_element_sizes.get(lhs) : nullptr;
    HOST_WIDE_INT size = code == POINTER_PLUS_EXPR ? pointee_size(first) : scaled ? *scaled : 1;
    if (size > 1 && TREE_CODE(second) == INTEGER_CST)
        return hash_word(hash_word(hash_code(code), operand(first, true)),
                         int_cst_value(second) / size);
    return operation(assign, code != EXACT_DIV_EXPR);
}

uint64_t source_hasher::call(const gcall *call)
{
    uint64_t hash = gimple_call_internal_p(call)
                        ? hash_string(0, internal_fn_name(gimple_call_internal_fn(call)))
                        : operand(gimple_call_fn(call), false);
    /* What strcmp or __builtin_expect is given is computed with, not passed on.  */
    bool computes = gimple_call_builtin_p(call) && gimple_call_flags(call) & (ECF_CONST | ECF_PURE);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        hash = hash_word(hash, computes ? operand(argument, true) : passed_operand(argument));
    }
    return hash;
}

/* 0 for a statement that does not count.  */
uint64_t source_hasher::statement(gimple *stmt)
{
    uint64_t hash = hash_string(0, gimple_code_name[gimple_code(stmt)]);
    switch (gimple_code(stmt)) {
    case GIMPLE_BIND:
    case GIMPLE_TRY:
        return 0;
    case GIMPLE_LABEL: {
        tree label = gimple_label_label(as_a<glabel *>(stmt));
        if (!m_targets.contains(label) && !FORCED_LABEL(label))
            return 0;
        m_arm = &m_arms[label];
        return operand(label, false);
    }
    case GIMPLE_ASSIGN:
    case GIMPLE_CALL: {
        hash = is_a<gcall *>(stmt) ? call(as_a<gcall *>(stmt)) : assignment(as_a<gassign *>(stmt));
        tree lhs = gimple_get_lhs(stmt);
        if (lhs && is_temporary(lhs))
            m_locals.put(lhs, hash);
        else
            hash = hash_word(hash, operand(lhs, true));
        if (m_arm)
            m_arm->outline = hash_word(m_arm->outline, hash);
        return hash;
    }
    case GIMPLE_RETURN:
        return hash_word(hash, passed_operand(gimple_return_retval(as_a<greturn *>(stmt))));
    case GIMPLE_COND:
        hash = hash_word(hash, hash_code(gimple_cond_code(stmt)));
        m_arm = nullptr;
        break;
    default:
        break;
    }
    for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
        hash = hash_word(hash, operand(gimple_op(stmt, i), true));
    return hash;
}

/* Two arms that differ only in the constants that they pass on could be swapped unseen.  So note
   which has the greater constant, which moving their lines does not change.  */
uint64_t source_hasher::order_of_arms(const gcond *test)
{
    const arm &yes = m_arms[gimple_cond_true_label(test)];
    const arm &no = m_arms[gimple_cond_false_label(test)];
    if (yes.outline != no.outline)
        return 0;
    for (size_t i = 0; i < yes.passed.size() && i < no.passed.size(); i++) {
        tree a = yes.passed[i], b = no.passed[i];
        if (hash_constant(a) == hash_constant(b))
            continue;
        if (TREE_CODE(a) == INTEGER_CST && TREE_CODE(b) == INTEGER_CST)
            return tree_int_cst_lt(b, a);
        if (TREE_CODE(a) == STRING_CST && TREE_CODE(b) == STRING_CST)
            return strverscmp(TREE_STRING_POINTER(a), TREE_STRING_POINTER(b)) > 0;
        return hash_constant(a) > hash_constant(b);
    }
    return 0;
}

tree collect_statement(gimple_stmt_iterator *position, bool *, walk_stmt_info *walk)
{
    if (!is_bookkeeping(gsi_stmt(*position)))
        static_cast<std::vector<gimple *> *>(walk->info)->push_back(gsi_stmt(*position));
    return NULL_TREE;
}

struct source source_hasher::run(tree decl)
{
    std::vector<gimple *> statements;
    walk_stmt_info walk = {};
    walk.info = &statements;
    walk_gimple_seq(gimple_body(decl), collect_statement, nullptr, &walk);

    for (gimple *stmt : statements)
        survey(stmt);
    spread_decisive();

    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        local(parameter, false);
    uint64_t shape = 0;
    for (gimple *stmt : statements)
        if (uint64_t hash = statement(stmt))
            shape = hash_word(shape, hash);
    for (gimple *stmt : statements)
        if (const gcond *test = dyn_cast<gcond *>(stmt))
            shape = hash_word(shape, order_of_arms(test));

    struct source found = {shape, uint32_t(m_callees.size()), m_callees.data()}, copy;
    source_copy(&copy, &found);
    return copy;
}

} // namespace

unsigned note_source()
{
    tree decl = current_function_decl;
    const char *name = assembler_name(decl);
    source_function &entry = sources[name_hash(name)];
    free(entry.source.callees);
    entry = {name, DECL_SOURCE_LOCATION(decl), source_hasher().run(decl)};

    /* The variants of a constructor or destructor share an origin.  The base variant, whose name
       sorts last, is the one with the user's code.  */
    const source_function *&origin = origins[DECL_UID(DECL_ORIGIN(decl))];
    if (!origin || origin->name < entry.name)
        origin = &entry;
    return 0;
}

const std::map<uint64_t, source_function> &unit_sources()
{
    return sources;
}

const source_function *source_of_origin(tree origin)
{
    auto found = origins.find(DECL_UID(origin));
    return found == origins.end() ? nullptr : found->second;
}
