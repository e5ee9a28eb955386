#include "plugin/instrument/system-calls.h"

#include "plugin/base/ir.h"
#include "plugin/instrument/runtime-calls.h"

extern "C" {
#include "runtime/include/arcprof-raw.h"
}

namespace
{

/* PR_SET_SECCOMP and PR_SET_NO_NEW_PRIVS, which a filter needs.  */
const std::initializer_list<int> confining_options = {22, 38};
/* Those of x86-64, i386 and the newer targets, and clone3.  The runtime knows which is its own.  */
const std::initializer_list<int> clone_numbers = {56, 120, 220, 435};

cgraph_node *library_function(const char *name)
{
    return cgraph_node::get_for_asmname(get_identifier(name));
}

bool may_start_with(const gcall *call, std::initializer_list<int> numbers)
{
    tree first = gimple_call_num_args(call) ? gimple_call_arg(call, 0) : integer_minus_one_node;
    return !tree_fits_shwi_p(first) ||
           std::count(numbers.begin(), numbers.end(), tree_to_shwi(first));
}

bool is_call_of(const gcall *call, const char *name, unsigned n_arguments)
{
    tree callee = gimple_call_fndecl(call);
    return callee && TREE_PUBLIC(callee) && DECL_ASSEMBLER_NAME_SET_P(callee) &&
           gimple_call_num_args(call) >= n_arguments && strcmp(assembler_name(callee), name) == 0;
}

bool is_word(tree value)
{
    return is_integer(TREE_TYPE(value));
}

void announce(gcall *call, tree number, tree argument)
{
    if (!is_word(number) || !is_word(argument))
        return;
    gimple_seq code = nullptr;
    number = gimple_convert(&code, ssizetype, number);
    argument = gimple_convert(&code, sizetype, unshare_expr(argument));
    gimple_seq_add_stmt(&code, build_runtime_call("__arcprof_before_call", {number, argument}));
    gimple_stmt_iterator position = gsi_for_stmt(call);
    gsi_insert_seq_before(&position, code, GSI_SAME_STMT);
}

} // namespace

unsigned system_call_flags()
{
    bool confines = library_function("seccomp_load");
    cgraph_node *prctl = library_function("prctl");
    for (cgraph_edge *call = prctl ? prctl->callers : nullptr; call; call = call->next_caller)
        confines |= !call->call_stmt || may_start_with(call->call_stmt, confining_options);
    return (confines ? ARCPROF_UNIT_CONFINES : 0) |
           (library_function("mlockall") ? ARCPROF_UNIT_LOCKS : 0);
}

void announce_clones()
{
    for_each_statement([](gimple *stmt) {
        gcall *call = dyn_cast<gcall *>(stmt);
        if (!call || gimple_call_flags(call) & ECF_RETURNS_TWICE)
            return;
        if (is_call_of(call, "clone", 3) || is_call_of(call, "__clone", 3))
            announce(call, integer_minus_one_node, gimple_call_arg(call, 2));
        else if (is_call_of(call, "syscall", 2) && may_start_with(call, clone_numbers))
            announce(call, gimple_call_arg(call, 0), gimple_call_arg(call, 1));
    });
}
