#include "plugin/use/guided.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/record/sites.h"
#include "plugin/use/database.h"

extern "C" {
#include "profdb/profile/record.h"
#include "profdb/store/merged.h"
}

namespace
{

/* A line may name several overloads, and is wrong only if it fits none.  */
struct line_state {
    bool fits = false;
    std::string fault;
};

std::map<unsigned, line_state> line_states; /* By line number.  */
std::vector<unsigned> withheld;             /* DECL_UIDs.  */

class function_names : public spellings
{
  public:
    explicit function_names(tree decl)
    {
        /* GCC names a clone by adding a dot and a suffix.  */
        const char *name = assembler_name(decl);
        spellings_init(this, std::string(name, strcspn(name, ".")).c_str());
    }
    ~function_names()
    {
        spellings_free(this);
    }
    function_names(const function_names &) = delete;
};

tree find_parameter(tree decl, const char *name)
{
    tree parameter = DECL_ARGUMENTS(decl);
    while (parameter && !(DECL_NAME(parameter) && id_equal(DECL_NAME(parameter), name)))
        parameter = DECL_CHAIN(parameter);
    return parameter;
}

std::string list_parameters(tree decl)
{
    std::string list;
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        if (DECL_NAME(parameter) && is_value_type(TREE_TYPE(parameter)))
            list +=
                (list.empty() ? "" : ", ") + std::string(IDENTIFIER_POINTER(DECL_NAME(parameter)));
    return list.empty() ? "none can be fixed" : "these can be fixed: " + list;
}

widest_int number_of(const guide_binding &binding)
{
    widest_int number = widest_int::from(wi::uhwi(binding.magnitude, 64), UNSIGNED);
    return binding.negative ? wi::neg(number) : number;
}

/* Empty if BINDING suits DECL.  */
std::string find_fault(const guide_binding &binding, tree decl)
{
    std::string name = binding.parameter, function = "'" + display_name(decl) + "'";
    tree parameter = find_parameter(decl, binding.parameter);
    if (!parameter)
        return function + " has no parameter '" + name + "'; " + list_parameters(decl);
    tree type = TREE_TYPE(parameter);
    std::string subject = "parameter '" + name + "' of " + function;
    if (!is_value_type(type))
        return subject + " is not an integer, enum, boolean or function pointer";
    if (POINTER_TYPE_P(type))
        return binding.is_number && binding.magnitude
                   ? subject + " takes the name of a function or NULL, not " + binding.text
                   : "";
    if (!binding.is_number)
        return subject + " takes an integer, not '" + binding.text + "'";
    if (wi::fits_to_tree_p(number_of(binding), type))
        return "";
    return std::string(binding.text) + " does not fit " + subject + ", which is " +
           (TYPE_UNSIGNED(type) ? "unsigned" : "signed") + " and has " +
           std::to_string(TYPE_PRECISION(type)) + " bits";
}

std::string find_fault(const guide_line &line, tree decl)
{
    std::string fault;
    for (size_t i = 0; i < line.n_bindings && fault.empty(); i++)
        fault = find_fault(line.bindings[i], decl);
    return fault;
}

tree address_of_function(const char *name)
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        function_names names(node->decl);
        if (can_point_to(node) && spellings_match(&names, name))
            return build_fold_addr_expr(node->decl);
    }
    return NULL_TREE;
}

bool is_named_as_caller(tree decl)
{
    const guide &guide = used_guide();
    return std::any_of(guide.lines, guide.lines + guide.n_lines, [&](const guide_line &line) {
        return line.caller && is_guided_caller(line, decl);
    });
}

} // namespace

const guide &used_guide()
{
    static guide read;
    char *error;
    if (arguments.guide && !read.path && !guide_read(&read, arguments.guide, &error))
        fail(error);
    return read;
}

std::vector<const guide_line *> guide_lines_for(tree decl)
{
    const guide &guide = used_guide();
    std::vector<const guide_line *> lines;
    if (!guide.n_lines)
        return lines;
    function_names names(decl);
    const char *file = DECL_SOURCE_FILE(decl);
    for (size_t i = 0; i < guide.n_lines; i++)
        if (guide_line_names(&guide.lines[i], &names, file ? file : ""))
            lines.push_back(&guide.lines[i]);
    return lines;
}

bool is_guided_caller(const guide_line &line, tree caller)
{
    function_names names(caller);
    return !line.caller || spellings_match(&names, line.caller);
}

std::vector<fixed_parameter> guided_parameters(const guide_line &line, tree decl)
{
    std::vector<fixed_parameter> fixed;
    if (!find_fault(line, decl).empty())
        return fixed;
    for (const guide_binding *binding = line.bindings; binding < line.bindings + line.n_bindings;
         binding++) {
        tree parameter = find_parameter(decl, binding->parameter);
        tree value = binding->is_number
                         ? wide_int_to_tree(TREE_TYPE(parameter), number_of(*binding))
                         : address_of_function(binding->text);
        if (!value)
            return {};
        fixed.push_back({parameter, value});
    }
    return fixed;
}

unsigned guide_function()
{
    tree decl = current_function_decl;
    bool named = is_named_as_caller(decl), forbidden = false;
    for (const guide_line *line : guide_lines_for(decl)) {
        line_state &state = line_states[line->number];
        state.fault = find_fault(*line, decl);
        state.fits |= state.fault.empty();
        named |= state.fault.empty();
        forbidden |= line->action == GUIDE_NO_INLINE;
    }
    /* A function that is inlined early is gone before its lines can apply.  But one that has a
       record was not, at least not everywhere, and withholding it would change its callers'
       graphs.  */
    if ((forbidden || (named && !arguments.generate && !has_record(decl))) &&
        !DECL_UNINLINABLE(decl) && !lookup_attribute("always_inline", DECL_ATTRIBUTES(decl))) {
        DECL_UNINLINABLE(decl) = 1;
        withheld.push_back(DECL_UID(decl));
    }
    return 0;
}

void finish_early_guidance()
{
    const guide &guide = used_guide();
    for (const auto &entry : line_states)
        if (!entry.second.fits)
            fail(xasprintf("%s:%u: %s", guide.path, entry.first, entry.second.fault.c_str()));

    std::sort(withheld.begin(), withheld.end());
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!std::binary_search(withheld.begin(), withheld.end(), DECL_UID(node->decl)))
            continue;
        DECL_UNINLINABLE(node->decl) = 0;
        for (const guide_line *line : guide_lines_for(node->decl))
            if (line->action == GUIDE_NO_INLINE && !line->caller)
                DECL_UNINLINABLE(node->decl) = 1;
    }
}
