#include "plugin/record/sites.h"

#include "plugin/base/ir.h"
#include "plugin/legality/interposition.h"
#include "plugin/record/slices.h"

extern "C" {
#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/privacy.h"
}

namespace
{

/* Arguments of one function.  Each makes its samples dearer.  */
const unsigned argument_limit = 6;

struct found_site {
    value_site site;
    live_site live;
};

found_site make_site(value_kind kind, uint32_t block, gimple *stmt, tree operand)
{
    found_site found = {{}, {stmt, operand}};
    tree type = TREE_TYPE(operand);
    found.site.kind = kind;
    found.site.block = block;
    found.site.type = POINTER_TYPE_P(type)  ? VALUE_FUNCTION
                      : TYPE_UNSIGNED(type) ? VALUE_UNSIGNED
                                            : VALUE_SIGNED;
    found.site.key = hash_word(hash_word(kind, found.site.type), hash_expression(operand));
    return found;
}

bool can_profile_value(tree value)
{
    return TREE_CODE(value) == SSA_NAME && is_value_type(TREE_TYPE(value)) &&
           !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value);
}

/* Returns false if no pass would use the argument's values.  */
bool describe_uses(value_site *site, tree value, const std::vector<uint32_t> &numbers)
{
    std::vector<std::pair<uint32_t, uint32_t>> uses;
    for (const auto &use : slice_from({value}).uses)
        uses.emplace_back(numbers[gimple_bb(use.first)->index], use.second);
    unsigned roles = 0;
    for (const auto &use : uses)
        roles |= 1U << use.second;
    if (!roles_decide_time(roles))
        return false;
    std::sort(uses.begin(), uses.end());
    site->uses = XNEWVEC(value_use, uses.size());
    for (const auto &use : uses)
        site->uses[site->n_uses++] = {use.first, use.second};
    return true;
}

void find_arguments(const flow_map &map, std::vector<found_site> &found)
{
    std::vector<uint32_t> numbers = map.block_numbers();
    for (tree parameter = DECL_ARGUMENTS(current_function_decl);
         parameter && found.size() < argument_limit; parameter = DECL_CHAIN(parameter)) {
        tree value = is_gimple_reg(parameter) ? ssa_default_def(cfun, parameter) : NULL_TREE;
        if (!value || !DECL_NAME(parameter) || !can_profile_value(value))
            continue;
        found_site argument = make_site(VALUE_ARGUMENT, GRAPH_ENTRY, nullptr, value);
        if (!describe_uses(&argument.site, value, numbers))
            continue;
        argument.site.name = xstrdup(IDENTIFIER_POINTER(DECL_NAME(parameter)));
        found.push_back(argument);
    }
}

void find_in_statement(gimple *stmt, uint32_t block, std::vector<found_site> &found)
{
    auto add = [&](value_kind kind, tree operand) {
        if (can_profile_value(operand))
            found.push_back(make_site(kind, block, stmt, operand));
    };
    if (is_division(stmt)) {
        tree dividend = gimple_assign_rhs1(stmt);
        add(VALUE_DIVISOR, gimple_assign_rhs2(stmt));
        if (gimple_assign_rhs_code(stmt) == TRUNC_MOD_EXPR && TYPE_UNSIGNED(TREE_TYPE(dividend)))
            add(VALUE_REMAINDER, gimple_assign_rhs2(stmt));
    } else if (size_position(stmt) >= 0) {
        add(VALUE_SIZE, gimple_call_arg(stmt, size_position(stmt)));
        add(VALUE_RANGE, gimple_call_arg(stmt, size_position(stmt)));
    } else if (is_gimple_call(stmt) && !gimple_call_internal_p(stmt) &&
               !(gimple_call_flags(stmt) & ECF_RETURNS_TWICE)) {
        tree target = gimple_call_fn(stmt);
        add(VALUE_TARGET, TREE_CODE(target) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(target) : target);
    }
}

/* Sites that look alike are told apart by their order.  If an edit changes how many there are,
   that order cannot be trusted, and they all get new keys.  */
void separate_twins(std::vector<found_site> &found)
{
    std::map<uint64_t, uint64_t> totals, seen;
    for (const found_site &each : found)
        totals[each.site.key]++;
    for (found_site &each : found) {
        uint64_t key = each.site.key;
        each.site.key = hash_word(hash_word(key, totals[key]), seen[key]++);
    }
}

} // namespace

bool is_value_type(tree type)
{
    if (POINTER_TYPE_P(type))
        return FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
    return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64;
}

std::vector<live_site> find_sites(value_sites *sites, const flow_map &map)
{
    std::vector<found_site> found;
    find_arguments(map, found);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++)
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i))
            find_in_statement(gsi_stmt(i), b, found);
    separate_twins(found);
    std::sort(found.begin(), found.end(),
              [](const found_site &a, const found_site &b) { return a.site.key < b.site.key; });

    std::vector<live_site> live;
    *sites = {0, XNEWVEC(value_site, found.size())};
    for (const found_site &each : found) {
        sites->items[sites->count++] = each.site;
        live.push_back(each.live);
    }
    return live;
}

/* A direct call of one of these is an error, or may become one.  And GCC takes a built-in function
   for the C library's, which touches none of the program's variables.  */
bool can_call_directly(tree decl)
{
    return !fndecl_built_in_p(decl) &&
           !has_any_attribute(decl,
                              {"always_inline", "error", "warning", "interrupt", "returns_twice"});
}

bool can_point_to(cgraph_node *node)
{
    tree decl = node->decl;
    if ((node->get_availability() <= AVAIL_INTERPOSABLE &&
         !(is_interposable(node) && !node->can_be_discarded_p())) ||
        DECL_STATIC_CHAIN(decl) || node->ifunc_resolver || node->function_version() ||
        node->comdat_local_p() || !can_call_directly(decl))
        return false;
    return node->address_taken || (TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl)) ||
           (DECL_VIRTUAL_P(decl) && !DECL_EXTERNAL(decl));
}
