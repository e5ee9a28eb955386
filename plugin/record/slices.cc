/* A forward walk over SSA uses.  A name is "constant" if all that it is computed from would be.
   Such a name also bounds a loop when it is added to a base to make the loop's end, or when it
   starts a counter that runs to a constant.  */
#include "plugin/record/slices.h"

#include "plugin/base/ir.h"

namespace
{

class slicer
{
  public:
    slice run(const std::vector<tree> &entry_values);

  private:
    bool is_constant(tree value)
    {
        return is_gimple_min_invariant(value) || m_constant.contains(value);
    }
    bool folds(gassign *assign);
    void spread_constants();
    void find_bounds();
    void find_addresses();
    void note_quantity(gimple *stmt, role role, tree operand);
    void note_call(gcall *call, tree name);
    void note_assignment(gassign *assign);
    void note_use(gimple *stmt, tree name);

    hash_set<tree> m_constant, m_offset;
    hash_set<gimple *> m_noted;
    slice m_slice;
};

std::vector<gimple *> users_of(tree name)
{
    std::vector<gimple *> users;
    imm_use_iterator iterator;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, iterator, name)
        if (!is_gimple_debug(USE_STMT(use)))
            users.push_back(USE_STMT(use));
    return users;
}

bool ends_loop(const gimple *stmt)
{
    basic_block bb = gimple_bb(stmt);
    return is_a<const gcond *>(stmt) && bb_loop_depth(bb) > 0 &&
           loop_exits_from_bb_p(bb->loop_father, bb);
}

bool slicer::folds(gassign *assign)
{
    if (TREE_CODE(gimple_assign_lhs(assign)) != SSA_NAME || gimple_has_volatile_ops(assign))
        return false;
    if (gimple_vuse(assign)) {
        tree base = get_base_address(gimple_assign_rhs1(assign));
        if (!base || !VAR_P(base) || !TREE_READONLY(base) || !TREE_STATIC(base))
            return false;
    }
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, assign, iterator, SSA_OP_USE)
        if (!is_constant(operand))
            return false;
    return true;
}

void slicer::spread_constants()
{
    for (size_t i = 0; i < m_slice.constants.size(); i++)
        for (gimple *user : users_of(m_slice.constants[i]))
            if (gassign *assign = dyn_cast<gassign *>(user))
                if (folds(assign) && !m_constant.add(gimple_assign_lhs(assign)))
                    m_slice.constants.push_back(gimple_assign_lhs(assign));
}

/* The name that STMT defines as one of its operands plus something, or null.  */
tree sum_of(gimple *stmt)
{
    tree_code code = is_gimple_assign(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
    bool adds = code == PLUS_EXPR || code == POINTER_PLUS_EXPR || CONVERT_EXPR_CODE_P(code);
    return adds ? gimple_assign_lhs(stmt) : NULL_TREE;
}

bool is_loop_phi(gimple *stmt)
{
    return is_a<gphi *>(stmt) && gimple_bb(stmt)->loop_father->header == gimple_bb(stmt);
}

bool varies_in_loop(tree name, const gimple *test)
{
    basic_block definition = gimple_bb(SSA_NAME_DEF_STMT(name));
    return definition && flow_bb_inside_loop_p(gimple_bb(test)->loop_father, definition);
}

void slicer::find_bounds()
{
    for (std::vector<tree> pending = m_slice.constants; !pending.empty();) {
        tree name = pending.back();
        pending.pop_back();
        for (gimple *user : users_of(name)) {
            tree result = is_loop_phi(user) ? gimple_phi_result(user) : sum_of(user);
            if (result && !is_constant(result) && !m_offset.add(result))
                pending.push_back(result);
            if (!ends_loop(user))
                continue;
            bool bounds = is_constant(name) || !varies_in_loop(name, user) ||
                          is_constant(gimple_cond_rhs(user));
            if (bounds && !m_noted.add(user))
                m_slice.uses.emplace_back(user, ROLE_BOUND);
        }
    }
}

/* Whether STMT, which uses NAME, makes an address of it.  */
bool indexes(gimple *stmt, tree name)
{
    if (is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == POINTER_PLUS_EXPR)
        return true;
    for (unsigned i = 0; !is_a<gphi *>(stmt) && i < gimple_num_ops(stmt); i++) {
        tree part = gimple_op(stmt, i);
        if (part && TREE_CODE(part) == ADDR_EXPR)
            part = TREE_OPERAND(part, 0);
        for (; part && handled_component_p(part); part = TREE_OPERAND(part, 0))
            if (TREE_CODE(part) == ARRAY_REF && TREE_OPERAND(part, 1) == name)
                return true;
    }
    return false;
}

/* Through any arithmetic, since it takes no constant for an address to vary.  */
void slicer::find_addresses()
{
    hash_set<tree> seen;
    hash_set<basic_block> noted;
    for (std::vector<tree> pending = m_slice.constants; !pending.empty();) {
        tree name = pending.back();
        pending.pop_back();
        for (gimple *user : users_of(name)) {
            tree result = is_a<gphi *>(user)                             ? gimple_phi_result(user)
                          : is_gimple_assign(user) && !gimple_vuse(user) ? gimple_assign_lhs(user)
                                                                         : NULL_TREE;
            if (indexes(user, name)) {
                if (!noted.add(gimple_bb(user)))
                    m_slice.uses.emplace_back(user, ROLE_ADDRESS);
            } else if (result && TREE_CODE(result) == SSA_NAME && !seen.add(result)) {
                pending.push_back(result);
            }
        }
    }
}

/* Where ARC leads, past a block of one operation.  */
basic_block destination_of(edge arc)
{
    basic_block bb = arc->dest;
    return single_pred_p(bb) && single_succ_p(bb) && is_one_operation(bb) ? single_succ(bb) : bb;
}

/* Constant-time code has two kinds of test that cost every value the same: an assertion, and a
   choice between two values, which becomes a conditional move.  */
bool takes_one_time(const gcond *test)
{
    edge first = EDGE_SUCC(gimple_bb(test), 0), second = EDGE_SUCC(gimple_bb(test), 1);
    return destination_of(first) == destination_of(second) || !EDGE_COUNT(first->dest->succs) ||
           !EDGE_COUNT(second->dest->succs);
}

bool steps_counter(gassign *assign)
{
    for (tree operand : {gimple_assign_rhs1(assign), gimple_assign_rhs2(assign)})
        if (operand && sum_of(assign) && TREE_CODE(operand) == SSA_NAME &&
            is_loop_phi(SSA_NAME_DEF_STMT(operand)))
            return true;
    return false;
}

/* Whether there is a way from FROM to TO within LOOP that does not pass through BB.  */
bool can_avoid(basic_block bb, basic_block from, basic_block to, const class loop *loop)
{
    hash_set<basic_block> seen;
    for (std::vector<basic_block> pending = {from}; bb != from && !pending.empty();) {
        basic_block reached = pending.back();
        pending.pop_back();
        for (edge e : reached->succs) {
            if (e->dest == to)
                return true;
            if (e->dest != bb && flow_bb_inside_loop_p(loop, e->dest) && !seen.add(e->dest))
                pending.push_back(e->dest);
        }
    }
    return false;
}

/* Whether BB runs in every call that returns, and on every trip round its loops.  */
bool always_runs(basic_block bb)
{
    const class loop *loop = bb->loop_father;
    for (; loop_outer(loop); bb = loop->header, loop = loop_outer(loop))
        if (can_avoid(bb, loop->header, loop->header, loop))
            return false;
    return !can_avoid(bb, ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun), loop);
}

/* A divisor or a size.  The runtime does not know which blocks run, so it may keep a large argument
   only if that is sure to serve as one.  */
void slicer::note_quantity(gimple *stmt, role role, tree operand)
{
    m_slice.uses.emplace_back(stmt, role);
    while (TREE_CODE(operand) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(operand))) {
        gimple *step = SSA_NAME_DEF_STMT(operand);
        tree source = gimple_assign_rhs1(step);
        if ((!sum_of(step) && gimple_assign_rhs_code(step) != MULT_EXPR) ||
            TYPE_PRECISION(TREE_TYPE(operand)) < MIN(TYPE_PRECISION(TREE_TYPE(source)), 32U))
            return;
        operand = source;
    }
    if (TREE_CODE(operand) == SSA_NAME && always_runs(gimple_bb(stmt)))
        m_slice.uses.emplace_back(stmt, ROLE_WHOLE);
}

void slicer::note_call(gcall *call, tree name)
{
    int size = size_position(call);
    if (gimple_call_fn(call) == name)
        m_slice.uses.emplace_back(call, ROLE_CALLEE);
    else if (size >= 0 && is_constant(gimple_call_arg(call, size)))
        note_quantity(call, ROLE_SIZE, gimple_call_arg(call, size));
    else if (!gimple_call_internal_p(call))
        m_slice.uses.emplace_back(call, ROLE_PASSED);
}

void slicer::note_assignment(gassign *assign)
{
    tree_code code = gimple_assign_rhs_code(assign);
    bool shifts =
        code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR || code == RROTATE_EXPR;
    if (is_constant(gimple_assign_lhs(assign)))
        m_slice.uses.emplace_back(assign, ROLE_ARITHMETIC);
    else if (is_division(assign) && is_constant(gimple_assign_rhs2(assign)))
        note_quantity(assign, ROLE_DIVISOR, gimple_assign_rhs2(assign));
    else if (shifts && is_constant(gimple_assign_rhs2(assign)))
        m_slice.uses.emplace_back(assign, ROLE_SHIFT);
    else if (code == MULT_EXPR || steps_counter(assign))
        m_slice.uses.emplace_back(assign, ROLE_FACTOR);
    else if (TREE_CODE_CLASS(code) == tcc_comparison)
        m_slice.uses.emplace_back(assign, ROLE_COMPARAND);
}

void slicer::note_use(gimple *stmt, tree name)
{
    const gcond *test = dyn_cast<gcond *>(stmt);
    bool decided = test && is_constant(gimple_cond_lhs(test)) && is_constant(gimple_cond_rhs(test));
    if ((ends_loop(stmt) && !decided) || m_noted.add(stmt))
        return;
    if (test)
        m_slice.uses.emplace_back(stmt, !decided               ? ROLE_COMPARAND
                                        : takes_one_time(test) ? ROLE_ARITHMETIC
                                                               : ROLE_TEST);
    else if (is_a<gswitch *>(stmt))
        m_slice.uses.emplace_back(stmt, ROLE_SELECTOR);
    else if (gcall *call = dyn_cast<gcall *>(stmt))
        note_call(call, name);
    else if (gassign *assign = dyn_cast<gassign *>(stmt))
        note_assignment(assign);
}

slice slicer::run(const std::vector<tree> &entry_values)
{
    m_slice.constants = entry_values;
    for (tree value : entry_values)
        m_constant.add(value);
    spread_constants();
    for (tree name : m_slice.constants)
        for (gimple *user : users_of(name))
            note_use(user, name);
    find_bounds();
    find_addresses();
    return m_slice;
}

} // namespace

slice slice_from(const std::vector<tree> &entry_values)
{
    return slicer().run(entry_values);
}
