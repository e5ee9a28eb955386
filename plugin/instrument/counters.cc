#include "plugin/instrument/counters.h"

#include "plugin/base/arguments.h"
#include "plugin/base/driver.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/runtime-names.h"
#include "plugin/base/target.h"
#include "plugin/instrument/retention.h"
#include "plugin/instrument/system-calls.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/base/hash.h"
#include "runtime/include/arcprof-raw.h"
}

/* The symbol that only an LTO link with the plugin defines.  The linker's complaint about it is
   the message that the user gets.  */
#define LINK_GUARD "arcprof_needs_its_link_flags_at_an_lto_link"

/* With a space, so that no source can spell it.  LTO carries it to the link.  */
static const char counters_attribute[] = "arcprof counters";

tree counters_in(tree expression)
{
    if (!expression)
        return NULL_TREE;
    if (TREE_CODE(expression) == ADDR_EXPR)
        expression = TREE_OPERAND(expression, 0);
    tree base = get_base_address(expression);
    bool found = base && VAR_P(base) && DECL_ARTIFICIAL(base) &&
                 lookup_attribute(counters_attribute, DECL_ATTRIBUTES(base));
    return found ? base : NULL_TREE;
}

static tree declare_static(const char *name, tree type, const char *section)
{
    /* A refining build makes each function a unit of its own.  */
    std::string unique = name;
    if (arguments.refine)
        unique += "." + std::to_string(current_function_funcdef_no);
    tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(unique.c_str()), type);
    TREE_STATIC(decl) = TREE_ADDRESSABLE(decl) = TREE_USED(decl) = 1;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    if (section) {
        set_decl_section_name(decl, section);
        /* GCC would align a large object further, and leave gaps in the section.  */
        SET_DECL_ALIGN(decl, 64);
        DECL_USER_ALIGN(decl) = 1;
    }
    return decl;
}

tree define_counters(unsigned n_counters)
{
    /* The kernel has a copy of that section for each processor, at the base of %gs.  */
    if (arguments.is_linux && !target_is_x86_64())
        fail("a Linux kernel can be trained only on x86-64");
    int qualifiers = arguments.is_linux ? ENCODE_QUAL_ADDR_SPACE(gs_address_space) : 0;
    tree type = build_array_type_nelts(build_qualified_type(uint64_type_node, qualifiers),
                                       MAX(n_counters, 1));
    tree counters = declare_static("__arcprof_counters", type,
                                   arguments.is_linux ? ".data..percpu" : ARCPROF_COUNTERS_SECTION);
    /* No pointer of the program's reaches it, so counting disturbs none of the program's data.  */
    DECL_NONALIASED(counters) = 1;
    add_attribute(counters, counters_attribute);
    varpool_node::finalize_decl(counters);
    return counters;
}

static unsigned site_size()
{
    return arguments.is_linux ? ARCPROF_LINUX_SITE_SIZE : 1;
}

tree define_sites(const std::vector<char> &kinds)
{
    std::vector<char> bytes(kinds.size() * site_size());
    for (size_t i = 0; i < kinds.size(); i++)
        bytes[i * site_size()] = kinds[i];
    tree type = build_array_type_nelts(char_type_node, bytes.size());
    tree sites = declare_static("__arcprof_sites", type,
                                arguments.is_linux ? ".data" : ARCPROF_SITES_SECTION);
    SET_DECL_ALIGN(sites, BITS_PER_UNIT * site_size());
    DECL_INITIAL(sites) = build_string(bytes.size(), bytes.data());
    TREE_TYPE(DECL_INITIAL(sites)) = type;
    varpool_node::finalize_decl(sites);
    return sites;
}

tree site_address(tree sites, unsigned number)
{
    return build_fold_addr_expr(array_element(sites, number * site_size()));
}

tree array_element(tree array, unsigned index)
{
    return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(array)), array, size_int(index), NULL_TREE,
                  NULL_TREE);
}

static tree define_bytes(const char *name, const void *bytes, size_t size)
{
    tree type = build_array_type_nelts(char_type_node, size);
    tree decl = declare_static(name, type, nullptr);
    TREE_READONLY(decl) = 1;
    DECL_INITIAL(decl) = build_string(size, static_cast<const char *>(bytes));
    TREE_TYPE(DECL_INITIAL(decl)) = type;
    varpool_node::finalize_decl(decl);
    return build_fold_addr_expr(decl);
}

tree define_words(const char *name, const std::vector<uint32_t> &words)
{
    vec<constructor_elt, va_gc> *contents = nullptr;
    for (uint32_t word : words)
        CONSTRUCTOR_APPEND_ELT(contents, NULL_TREE, build_int_cstu(uint32_type_node, word));
    tree decl =
        declare_static(name, build_array_type_nelts(uint32_type_node, words.size()), nullptr);
    TREE_READONLY(decl) = 1;
    DECL_INITIAL(decl) = build_constructor(TREE_TYPE(decl), contents);
    TREE_STATIC(DECL_INITIAL(decl)) = 1;
    varpool_node::finalize_decl(decl);
    return decl;
}

void define_constants(const std::set<uint64_t> &values)
{
    if (values.empty())
        return;
    vec<constructor_elt, va_gc> *contents = nullptr;
    for (uint64_t value : values)
        CONSTRUCTOR_APPEND_ELT(contents, NULL_TREE, build_int_cstu(uint64_type_node, value));
    tree decl = declare_static("__arcprof_constants",
                               build_array_type_nelts(uint64_type_node, values.size()),
                               ARCPROF_CONSTANTS_SECTION);
    DECL_INITIAL(decl) = build_constructor(TREE_TYPE(decl), contents);
    TREE_STATIC(DECL_INITIAL(decl)) = 1;
    retain_variable(decl);
    varpool_node::finalize_decl(decl);
}

static tree database_path()
{
    /* The program may run anywhere.  A freestanding one has no use for the path.  */
    std::string path = arguments.freestanding ? "" : options_counted_into(&arguments);
    if (!path.empty() && !IS_ABSOLUTE_PATH(path))
        path = std::string(getpwd()) + "/" + path;
    return define_bytes("__arcprof_database", path.c_str(), path.size() + 1);
}

static tree link_guard()
{
    if (!flag_generate_lto || arguments.freestanding || arguments.refine)
        return null_pointer_node;
    tree guard =
        build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(LINK_GUARD), char_type_node);
    TREE_PUBLIC(guard) = DECL_EXTERNAL(guard) = TREE_ADDRESSABLE(guard) = 1;
    DECL_ARTIFICIAL(guard) = DECL_IGNORED_P(guard) = 1;
    SET_DECL_ASSEMBLER_NAME(guard, DECL_NAME(guard));
    return build_fold_addr_expr(guard);
}

static void define_link_guard(void *, void *)
{
    if (asm_out_file && (in_lto_p || (flag_generate_lto && arguments.generate)))
        fputs("\t.set " LINK_GUARD ", 0\n", asm_out_file);
}

void register_link_guard()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, define_link_guard, nullptr);
}

/* A structure with a field of the type of each of VALUES, and these as its contents.  */
static tree build_structure(const std::vector<tree> &values)
{
    tree type = make_node(RECORD_TYPE), fields = NULL_TREE;
    vec<constructor_elt, va_gc> *contents = nullptr;
    for (tree value : values) {
        tree field = build_decl(BUILTINS_LOCATION, FIELD_DECL, NULL_TREE, TREE_TYPE(value));
        DECL_CHAIN(field) = fields;
        fields = field;
        CONSTRUCTOR_APPEND_ELT(contents, field, value);
    }
    /* Its size too must be a multiple of 8, which -m32 would not see to.  */
    finish_builtin_struct(type, "__arcprof_unit", fields, uint64_type_node);
    tree structure = build_constructor(type, contents);
    TREE_STATIC(structure) = 1;
    return structure;
}

void define_descriptor(tree counters, unsigned n_counters, tree sites, struct writer *records)
{
    while (records->size == 0 || records->size % 8)
        put_word(records, 0, 1);
    unsigned size = n_counters ? records->size : 0;
    unsigned n_words = int_size_in_bytes(TREE_TYPE(counters)) / sizeof(uint64_t);
    unsigned flags = system_call_flags();
    if (arguments.counters == COUNTERS_TLS && may_be_shared() && n_counters)
        flags |= ARCPROF_UNIT_STATIC_TLS;
    if (options_use_probes(&arguments))
        flags |= ARCPROF_UNIT_PROBES;
    if (symtab_node::get_for_asmname(get_identifier(CONTROL_FUNCTION)))
        flags |= ARCPROF_UNIT_CONTROLS;

    /* The fields of struct arcprof_unit.  */
    tree contents = build_structure({
        build_int_cstu(uint64_type_node, hash_bytes(0, records->data, size)),
        build_int_cstu(uint32_type_node, ARCPROF_RAW_VERSION),
        build_int_cstu(uint32_type_node, flags),
        build_int_cstu(uint32_type_node, n_counters),
        build_int_cstu(uint32_type_node, size),
        build_int_cstu(uint32_type_node,
                       sites ? int_size_in_bytes(TREE_TYPE(sites)) / site_size() : 0),
        build_int_cstu(uint32_type_node, sites ? n_words - n_counters : 0),
        build_fold_addr_expr(counters),
        sites ? build_fold_addr_expr(sites) : null_pointer_node,
        define_bytes("__arcprof_records", records->data, records->size),
        database_path(),
        link_guard(),
    });
    tree descriptor = declare_static("__arcprof_unit", TREE_TYPE(contents), ARCPROF_UNITS_SECTION);
    DECL_INITIAL(descriptor) = contents;
    retain_variable(descriptor);
    varpool_node::finalize_decl(descriptor);
}
