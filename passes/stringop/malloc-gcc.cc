/* Before 2.41, glibc's calloc passes by the thread's cache of small blocks, and so is several times
   slower than malloc.  GCC would choose it wherever a wrapper of malloc has been inlined.  For the
   length of that pass, the calls name a declaration that is not built in.  */
#include "passes/stringop/malloc-gcc.h"

#include "plugin/base/ir.h"
#include "plugin/use/thresholds.h"

namespace
{

/* Bytes.  */
const unsigned greatest_cached_block = 1024;

bool any_is_hidden;

bool allocates_small_block(const gimple *stmt)
{
    return gimple_call_builtin_p(stmt, BUILT_IN_MALLOC) &&
           tree_fits_uhwi_p(gimple_call_arg(stmt, 0)) &&
           tree_to_uhwi(gimple_call_arg(stmt, 0)) <= greatest_cached_block;
}

const char original_attribute[] = "arcprof original";

} // namespace

unsigned hide_small_allocations()
{
    for_each_statement([](gimple *stmt) {
        if (!allocates_small_block(stmt) || !is_hot_block(gimple_bb(stmt)))
            return;
        tree original = gimple_call_fndecl(stmt), plain = copy_node(original);
        set_decl_built_in_function(plain, NOT_BUILT_IN, 0);
        DECL_ATTRIBUTES(plain) =
            tree_cons(get_identifier(original_attribute), original, DECL_ATTRIBUTES(plain));
        gimple_call_set_fndecl(stmt, plain);
        any_is_hidden = true;
    });
    return 0;
}

unsigned reveal_small_allocations()
{
    if (!std::exchange(any_is_hidden, false))
        return 0;
    for_each_statement([](gimple *stmt) {
        tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
        if (tree mark =
                callee ? lookup_attribute(original_attribute, DECL_ATTRIBUTES(callee)) : NULL_TREE)
            gimple_call_set_fndecl(stmt, TREE_VALUE(mark));
    });
    return 0;
}
