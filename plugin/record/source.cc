/* The source checksum: a hash of a function's statements as the gimplifier leaves them, before
   any inlining or optimisation, so that it changes only when the function's own logic does.

   It leaves out what edits elsewhere disturb: locations; the names of locals; the names of
   functions, which go into a list of their own; the sizes that scale pointer arithmetic; the
   places of virtual methods in their tables; and constants that are merely passed on to a callee,
   a caller or memory, as __LINE__ is.  */
#include "plugin/record/source.h"

#include "plugin/base/ir.h"
#include "plugin/record/referents.h"
#include "plugin/record/tree-hash.h"

extern "C" {
#include "profdb/base/hash.h"
}

#include <libiberty/demangle.h>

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

    /* Also found by run.  */
    uint64_t passed = 0;
    std::vector<uint64_t> called;
    struct referents referents = {};

  private:
    uint64_t local(tree variable, bool) override;
    uint64_t function_name(tree decl) override;
    void survey(gimple *stmt);
    void spread_decisive();
    uint64_t passed_operand(tree value);
    uint64_t assignment(const gassign *assign);
    uint64_t call(const gcall *call);
    uint64_t statement(gimple *stmt);
    uint64_t order_of_arms(const std::vector<tree> &labels);

    std::vector<uint64_t> m_callees;
    hash_map<tree, unsigned> m_callee_numbers;
    hash_map<tree, uint64_t> m_locals;
    hash_set<tree> m_decisive; /* Variables that a test or a computation reads.  */
    std::multimap<tree, tree> m_copied_from;
    hash_map<tree, unsigned HOST_WIDE_INT> m_element_sizes; /* Of pointers' offsets.  */
    hash_set<tree> m_targets;                               /* Labels that are jumped to.  */
    hash_set<gimple *> m_method_fetches;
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
        uint64_t name = name_hash(recorded_name(decl).c_str());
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

/* The assignment that gives VALUE, if it is a temporary and the assignment has this CODE.  */
gassign *defined_by(tree value, tree_code code)
{
    gassign *assign =
        TREE_CODE(value) == SSA_NAME ? safe_dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
    return assign && gimple_assign_rhs_code(assign) == code ? assign : nullptr;
}

tree virtual_method(const gimple *stmt)
{
    tree target = is_gimple_call(stmt) ? gimple_call_fn(stmt) : NULL_TREE;
    return target && TREE_CODE(target) == OBJ_TYPE_REF ? target : NULL_TREE;
}

void source_hasher::survey(gimple *stmt)
{
    tree method = virtual_method(stmt);
    if (gassign *load = method ? defined_by(OBJ_TYPE_REF_EXPR(method), MEM_REF) : nullptr) {
        m_method_fetches.add(load);
        if (gassign *add = defined_by(TREE_OPERAND(gimple_assign_rhs1(load), 0), POINTER_PLUS_EXPR))
            m_method_fetches.add(add);
    }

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
    if (value && CONSTANT_CLASS_P(value))
        passed = hash_word(passed, hash_constant(value));
    return operand(value, false);
}

uint64_t source_hasher::assignment(const gassign *assign)
{
    tree lhs = gimple_assign_lhs(assign), first = gimple_assign_rhs1(assign);
    tree second = gimple_assign_rhs2(assign);
    tree_code code = gimple_assign_rhs_code(assign);
    if (gimple_assign_single_p(assign))
        return m_decisive.contains(lhs) ? operand(first, true) : passed_operand(first);

    if (CONVERT_EXPR_CODE_P(code) && INTEGRAL_TYPE_P(TREE_TYPE(lhs)) &&
        TYPE_PRECISION(TREE_TYPE(lhs)) < TYPE_PRECISION(TREE_TYPE(first)))
        return hash_word(operation(assign, true), TYPE_PRECISION(TREE_TYPE(lhs)));

    unsigned HOST_WIDE_INT *scaled = code == MULT_EXPR ? m_element_sizes.get(lhs) : nullptr;
    HOST_WIDE_INT size = code == POINTER_PLUS_EXPR ? pointee_size(first) : scaled ? *scaled : 1;
    if (size > 1 && TREE_CODE(second) == INTEGER_CST)
        return hash_word(hash_word(hash_code(code), operand(first, true)),
                         int_cst_value(second) / size);
    return operation(assign, code != EXACT_DIV_EXPR);
}

uint64_t source_hasher::call(const gcall *call)
{
    tree method = virtual_method(call);
    uint64_t hash = gimple_call_internal_p(call)
                        ? hash_string(0, internal_fn_name(gimple_call_internal_fn(call)))
                    : method ? passed_operand(OBJ_TYPE_REF_TOKEN(method))
                             : operand(gimple_call_fn(call), false);
    if (tree callee = gimple_call_fndecl(call))
        called.push_back(name_hash(recorded_name(callee).c_str()));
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
    case GIMPLE_CATCH:
        return hash_word(hash, hash_type_name(gimple_catch_types(as_a<gcatch *>(stmt))));
    case GIMPLE_LABEL: {
        tree label = gimple_label_label(as_a<glabel *>(stmt));
        if (!m_targets.contains(label) && !FORCED_LABEL(label))
            return 0;
        m_arm = &m_arms[label];
        return operand(label, false);
    }
    case GIMPLE_ASSIGN:
    case GIMPLE_CALL: {
        if (m_method_fetches.contains(stmt))
            return 0;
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

bool is_less(tree a, tree b)
{
    if (TREE_CODE(a) != TREE_CODE(b))
        return hash_code(TREE_CODE(a)) < hash_code(TREE_CODE(b));
    if (TREE_CODE(a) == INTEGER_CST)
        return tree_int_cst_lt(a, b);
    if (TREE_CODE(a) == STRING_CST)
        return strverscmp(TREE_STRING_POINTER(a), TREE_STRING_POINTER(b)) < 0;
    return hash_constant(a) < hash_constant(b);
}

bool passes_less(const arm &a, const arm &b)
{
    return std::lexicographical_compare(a.passed.begin(), a.passed.end(), b.passed.begin(),
                                        b.passed.end(), is_less);
}

/* Where the test or switch STMT leads.  */
std::vector<tree> labels_of(const gimple *stmt)
{
    if (const gcond *test = dyn_cast<const gcond *>(stmt))
        return {gimple_cond_true_label(test), gimple_cond_false_label(test)};
    std::vector<tree> labels;
    if (const gswitch *selection = dyn_cast<const gswitch *>(stmt))
        for (unsigned i = 0; i < gimple_switch_num_labels(selection); i++)
            labels.push_back(CASE_LABEL(gimple_switch_label(selection, i)));
    return labels;
}

/* Arms that differ only in the constants that they pass on could be swapped unseen.  So note the
   order of those constants, which moving their lines does not change.  */
uint64_t source_hasher::order_of_arms(const std::vector<tree> &labels)
{
    std::vector<size_t> order(labels.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](size_t i, size_t k) {
        const arm &a = m_arms[labels[i]], &b = m_arms[labels[k]];
        if (a.outline != b.outline)
            return a.outline < b.outline;
        return passes_less(a, b) || (!passes_less(b, a) && i < k);
    });
    return std::accumulate(order.begin(), order.end(), uint64_t(0), hash_word);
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
    referents = find_referents(statements);

    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        local(parameter, false);
    uint64_t shape = 0;
    for (gimple *stmt : statements)
        if (uint64_t hash = statement(stmt))
            shape = hash_word(shape, hash);
    for (gimple *stmt : statements)
        if (is_a<gcond *>(stmt) || is_a<gswitch *>(stmt))
            shape = hash_word(shape, order_of_arms(labels_of(stmt)));

    struct source found = {shape, uint32_t(m_callees.size()), m_callees.data()}, copy;
    source_copy(&copy, &found);
    return copy;
}

bool is_base_variant(const std::string &name)
{
    return is_gnu_v3_mangled_ctor(name.c_str()) == gnu_v3_base_object_ctor ||
           is_gnu_v3_mangled_dtor(name.c_str()) == gnu_v3_base_object_dtor;
}

} // namespace

/* Callers name the complete variant of a constructor or destructor, which is most often an alias.
   The record is the base variant's, whose mangled name has a 2 in place of one 1.  */
std::string recorded_name(tree decl)
{
    std::string name = assembler_name(decl);
    if (!DECL_CXX_CONSTRUCTOR_P(decl) && !DECL_CXX_DESTRUCTOR_P(decl))
        return name;
    for (size_t i = 1; i < name.size(); i++) {
        if (name[i] != '1' || !strchr("CD", name[i - 1]))
            continue;
        std::string other = name;
        other[i] = '2';
        if (is_base_variant(other) && !is_base_variant(name))
            return other;
    }
    return name;
}

unsigned note_source()
{
    tree decl = current_function_decl;
    const char *name = assembler_name(decl);
    source_function &entry = sources[name_hash(name)];
    free(entry.source.callees);
    source_hasher hasher;
    entry = {name,
             DECL_SOURCE_LOCATION(decl),
             hasher.run(decl),
             uint32_t(hasher.passed),
             hasher.called,
             hasher.referents};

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
