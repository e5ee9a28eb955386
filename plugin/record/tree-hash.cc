#include "plugin/record/tree-hash.h"

extern "C" {
#include "profdb/base/hash.h"
}

uint64_t hash_code(tree_code code)
{
    return hash_string(0, get_tree_code_name(CONVERT_EXPR_CODE_P(code) ? NOP_EXPR : code));
}

uint64_t hash_constant(tree value)
{
    switch (TREE_CODE(value)) {
    case INTEGER_CST:
        return hash_word(1, TREE_INT_CST_LOW(value));
    case STRING_CST:
        return hash_bytes(2, TREE_STRING_POINTER(value), TREE_STRING_LENGTH(value));
    case REAL_CST: {
        char digits[64];
        real_to_hexadecimal(digits, TREE_REAL_CST_PTR(value), sizeof digits, 0, 1);
        return hash_string(3, digits);
    }
    default:
        return hash_code(TREE_CODE(value));
    }
}

/* A lambda's captures are members of a class with no name, and are named after local variables.  */
static bool is_capture(tree decl)
{
    tree owner = TREE_CODE(decl) == FIELD_DECL ? TYPE_IDENTIFIER(DECL_CONTEXT(decl)) : NULL_TREE;
    return owner && IDENTIFIER_ANON_P(owner) && DECL_NAME(decl) &&
           strncmp(IDENTIFIER_POINTER(DECL_NAME(decl)), "__", 2) == 0;
}

/* Other members do not count: under -flto they are gone before the graph is read.  */
static unsigned field_position(tree field)
{
    unsigned position = 0;
    for (; field; field = DECL_CHAIN(field))
        position += TREE_CODE(field) == FIELD_DECL;
    return position;
}

/* GCC numbers the names that it makes up, after a dot.  */
static uint64_t hash_identifier(tree decl)
{
    if (is_capture(decl))
        return field_position(decl);
    if (!DECL_NAME(decl) || DECL_ARTIFICIAL(decl))
        return 0;
    const char *name = IDENTIFIER_POINTER(DECL_NAME(decl));
    return hash_bytes(0, name, strcspn(name, "."));
}

uint64_t hash_type_name(tree type)
{
    if (!type)
        return 0;
    if (TREE_CODE(type) == TREE_LIST)
        return hash_word(hash_type_name(TREE_VALUE(type)), hash_type_name(TREE_CHAIN(type)));
    if (POINTER_TYPE_P(type))
        return hash_word(hash_code(POINTER_TYPE), hash_type_name(TREE_TYPE(type)));
    tree name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
    return name && !IDENTIFIER_ANON_P(name) ? hash_string(0, IDENTIFIER_POINTER(name)) : 0;
}

uint64_t tree_hasher::operand(tree value, bool constants)
{
    if (!value)
        return 0;
    tree_code code = TREE_CODE(value);
    if (CONSTANT_CLASS_P(value))
        return constants ? hash_constant(value) : 1;
    if (code == FUNCTION_DECL)
        return function_name(value);
    if (code == FIELD_DECL || (code == VAR_DECL && is_global_var(value) &&
                               !DECL_ARTIFICIAL(value) && !decl_function_context(value)))
        return hash_identifier(value);
    if (code == SSA_NAME || DECL_P(value))
        return local(value, constants);

    uint64_t hash = hash_code(code);
    if (code == CONSTRUCTOR)
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS(value); i++)
            hash = hash_word(hash, operand(CONSTRUCTOR_ELT(value, i)->value, constants));
    /* The offset of a MEM_REF moves when a structure grows, which is no change of logic.  */
    int n_operands = code == MEM_REF ? 1 : EXPR_P(value) ? TREE_OPERAND_LENGTH(value) : 0;
    for (int i = 0; i < n_operands; i++)
        hash = hash_word(hash, operand(TREE_OPERAND(value, i), constants || i > 0));
    return hash;
}

uint64_t tree_hasher::operation(const gassign *assign, bool constants)
{
    tree_code code = gimple_assign_rhs_code(assign);
    uint64_t first = operand(gimple_assign_rhs1(assign), constants);
    if (gimple_assign_single_p(assign))
        return first;
    uint64_t second = operand(gimple_assign_rhs2(assign), constants);
    /* GCC orders these operands by their SSA versions.  */
    if (first > second &&
        (commutative_tree_code(code) || TREE_CODE_CLASS(code) == tcc_comparison)) {
        std::swap(first, second);
        code = commutative_tree_code(code) ? code : swap_tree_comparison(code);
    }
    uint64_t hash = hash_word(hash_word(hash_code(code), first), second);
    return hash_word(hash, operand(gimple_assign_rhs3(assign), constants));
}
