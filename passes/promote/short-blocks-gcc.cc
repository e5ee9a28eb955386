#include "passes/promote/short-blocks-gcc.h"

#include "passes/fast-form-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"

namespace
{

const unsigned vector_piece = 16;

enum block_operation {
    BLOCK_COPY,
    BLOCK_FILL,
    BLOCK_COMPARE
};

built_in_function routine_of(const gimple *call)
{
    return DECL_FUNCTION_CODE(gimple_call_fndecl(call));
}

block_operation operation_of(const gimple *call)
{
    built_in_function routine = routine_of(call);
    if (routine == BUILT_IN_MEMSET || routine == BUILT_IN_MEMSET_CHK || routine == BUILT_IN_BZERO)
        return BLOCK_FILL;
    return routine == BUILT_IN_MEMCMP ? BLOCK_COMPARE : BLOCK_COPY;
}

bool asks_whether_zero(gimple *user)
{
    if (gcond *test = dyn_cast<gcond *>(user))
        return (gimple_cond_code(test) == EQ_EXPR || gimple_cond_code(test) == NE_EXPR) &&
               integer_zerop(gimple_cond_rhs(test));
    return is_gimple_assign(user) &&
           (gimple_assign_rhs_code(user) == EQ_EXPR || gimple_assign_rhs_code(user) == NE_EXPR) &&
           integer_zerop(gimple_assign_rhs2(user));
}

bool is_only_tested_for_zero(tree result)
{
    use_operand_p use;
    imm_use_iterator i;
    FOR_EACH_IMM_USE_FAST (use, i, result)
        if (!is_gimple_debug(USE_STMT(use)) && !asks_whether_zero(USE_STMT(use)))
            return false;
    return true;
}

tree vector_of_bytes()
{
    return build_vector_type(unsigned_char_type_node, vector_piece);
}

class piece_builder
{
  public:
    piece_builder(gimple *call, tree size, const short_form &form);

    /* Each returns the call's result.  */
    tree copy();
    tree fill();
    tree compare();

    gimple_seq code = nullptr;

  private:
    tree operate(tree_code operation, tree a, tree b)
    {
        return gimple_build(&code, operation, TREE_TYPE(a), a, b);
    }
    tree assign(tree to, tree from);
    tree argument(unsigned position) const
    {
        return unshare_expr(gimple_call_arg(m_call, position));
    }
    tree piece(unsigned position, tree offset);
    tree load(unsigned position, tree offset)
    {
        return assign(make_ssa_name(m_type), piece(position, offset));
    }

    gimple *m_call;
    tree m_size, m_type;
    std::vector<tree> m_offsets;
};

piece_builder::piece_builder(gimple *call, tree size, const short_form &form)
    : m_call(call), m_size(size),
      m_type(form.width == vector_piece
                 ? vector_of_bytes()
                 : build_nonstandard_integer_type(BITS_PER_UNIT * form.width, true))
{
    tree last = operate(MINUS_EXPR, size, size_int(form.width));
    m_offsets = {size_zero_node, last};
    if (form.greatest <= 2 * form.width)
        return;
    /* The inner pieces lie on the outer ones, until the size is twice the width.  */
    tree inner = operate(BIT_AND_EXPR, operate(RSHIFT_EXPR, size, integer_one_node),
                         size_int(3 * form.width));
    m_offsets.push_back(inner);
    if (form.greatest > 3 * form.width)
        m_offsets.push_back(operate(MINUS_EXPR, last, inner));
}

tree piece_builder::assign(tree to, tree from)
{
    gimple_seq_add_stmt(&code, gimple_build_assign(to, from));
    return to;
}

/* It may have any alignment, and alias anything.  */
tree piece_builder::piece(unsigned position, tree offset)
{
    tree start = assign(make_ssa_name(TREE_TYPE(argument(position))), argument(position));
    return build2(MEM_REF, build_aligned_type(m_type, BITS_PER_UNIT),
                  operate(POINTER_PLUS_EXPR, start, offset),
                  build_int_cst(build_pointer_type_for_mode(char_type_node, ptr_mode, true), 0));
}

/* All is read first, so the two blocks may overlap.  */
tree piece_builder::copy()
{
    std::vector<tree> values;
    for (tree offset : m_offsets)
        values.push_back(load(1, offset));
    for (size_t i = 0; i < values.size(); i++)
        assign(piece(0, m_offsets[i]), values[i]);
    bool returns_end =
        routine_of(m_call) == BUILT_IN_MEMPCPY || routine_of(m_call) == BUILT_IN_MEMPCPY_CHK;
    return returns_end ? operate(POINTER_PLUS_EXPR, argument(0), m_size) : argument(0);
}

tree piece_builder::fill()
{
    tree byte =
        gimple_convert(&code, unsigned_char_type_node,
                       routine_of(m_call) == BUILT_IN_BZERO ? integer_zero_node : argument(1));
    tree value = VECTOR_TYPE_P(m_type) ? gimple_build_vector_from_val(&code, m_type, byte)
                                       : operate(MULT_EXPR, gimple_convert(&code, m_type, byte),
                                                 build_int_cstu(m_type, UINT64_MAX / UINT8_MAX));
    for (tree offset : m_offsets)
        assign(piece(0, offset), value);
    return argument(0);
}

tree piece_builder::compare()
{
    tree zero = build_zero_cst(m_type), differences = zero;
    for (tree offset : m_offsets) {
        tree first = load(0, offset);
        differences =
            operate(BIT_IOR_EXPR, differences, operate(BIT_XOR_EXPR, first, load(1, offset)));
    }
    return gimple_convert(&code, integer_type_node,
                          gimple_build(&code, NE_EXPR, boolean_type_node, differences, zero));
}

bool overruns_its_object(tree place)
{
    if (TREE_CODE(TREE_OPERAND(place, 0)) != ADDR_EXPR)
        return false;
    tree object = TREE_OPERAND(TREE_OPERAND(place, 0), 0);
    tree size = DECL_P(object) ? DECL_SIZE_UNIT(object) : TYPE_SIZE_UNIT(TREE_TYPE(object));
    return size && TREE_CODE(size) == INTEGER_CST &&
           known_gt(mem_ref_offset(place) + int_size_in_bytes(TREE_TYPE(place)),
                    wi::to_offset(size));
}

/* After inlining, a piece may be of an object that is too small for it, and so never run.  GCC
   takes it to be safe if its first byte is, and would move it from behind its test.  */
void pin_overrunning_pieces(void *pass, void *)
{
    const char *name = static_cast<opt_pass *>(pass)->name;
    if (strcmp(name, "lim") != 0 && strcmp(name, "ifcvt") != 0 && strcmp(name, "expand") != 0)
        return;
    for_each_statement([](gimple *stmt) {
        tree place = accessed_bytes(stmt);
        if (place && overruns_its_object(place)) {
            TREE_THIS_VOLATILE(place) = TREE_SIDE_EFFECTS(place) = 1;
            gimple_set_has_volatile_ops(stmt, true);
        }
    });
}

} // namespace

void register_piece_callbacks()
{
    if (arguments.use)
        register_callback(plugin_name, PLUGIN_PASS_EXECUTION, pin_overrunning_pieces, nullptr);
}

unsigned widest_piece(gimple *call)
{
    if (!can_access_in_pieces())
        return 0;
    if (operation_of(call) == BLOCK_COMPARE)
        return gimple_call_lhs(call) && is_only_tested_for_zero(gimple_call_lhs(call))
                   ? UNITS_PER_WORD
                   : 0;
    return targetm.vector_mode_supported_p(TYPE_MODE(vector_of_bytes())) ? vector_piece
                                                                         : UNITS_PER_WORD;
}

void add_short_form(gimple *call, const short_form &form, profile_probability holds)
{
    gimple_seq test = nullptr;
    unsigned position = size_position(call);
    tree size = gimple_convert(&test, sizetype, gimple_call_arg(call, position));
    tree excess = gimple_build(&test, MINUS_EXPR, sizetype, size, size_int(form.width));
    tree fits = gimple_build(&test, LE_EXPR, boolean_type_node, excess,
                             size_int(form.greatest - form.width));
    /* A checked form has the room in its object next, and must still fail.  */
    if (gimple_call_num_args(call) > position + 1) {
        tree room = gimple_convert(&test, sizetype, gimple_call_arg(call, position + 1));
        fits = gimple_build(&test, BIT_AND_EXPR, boolean_type_node, fits,
                            gimple_build(&test, LE_EXPR, boolean_type_node, size, room));
    }

    piece_builder pieces(call, size, form);
    block_operation operation = operation_of(call);
    tree result = operation == BLOCK_COPY   ? pieces.copy()
                  : operation == BLOCK_FILL ? pieces.fill()
                                            : pieces.compare();
    add_fast_form(call, end_with_test(test, NE_EXPR, fits, boolean_false_node), pieces.code, result,
                  holds);
}
