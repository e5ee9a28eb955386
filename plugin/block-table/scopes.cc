#include "plugin/block-table/scopes.h"

#include "plugin/base/assembly.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/record/unit.h"

extern "C" {
#include "profdb/base/bytes.h"
#include "profdb/sample/table-format.h"
}

namespace
{

/* Gives equal values one number, in the order of their first mention.  */
template <class type> struct pool {
    std::vector<type> items;
    std::map<type, uint32_t> numbers;

    uint32_t add(const type &item)
    {
        auto added = numbers.emplace(item, items.size());
        if (added.second)
            items.push_back(item);
        return added.first->second;
    }
};

struct scope {
    uint32_t distance; /* Back to its caller; 0 if it has none.  */
    uint32_t function;
    uint32_t origin; /* The line of the call; or, with no caller, the unit's file.  */
    uint32_t record; /* From 1; or 0 if its code was inlined before there were records.  */
};

pool<std::string> strings;
pool<std::pair<uint32_t, uint32_t>> functions; /* Name and file.  */
/* By function: the line of its first range.  Most that are inlined early have no other.  */
std::map<uint32_t, uint32_t> usual_lines;
pool<uint64_t> records;
std::vector<scope> scopes;

uint32_t add_path(const char *file)
{
    char *path = recorded_path(file);
    uint32_t number = strings.add(path);
    free(path);
    return number;
}

uint32_t add_scope(tree decl, uint32_t distance, uint32_t origin)
{
    /* A clone goes by its original's name.  To mangle a name now could renumber others.  */
    decl = DECL_ORIGIN(decl);
    const char *name = DECL_ASSEMBLER_NAME_SET_P(decl) ? assembler_name(decl)
                       : DECL_NAME(decl)               ? IDENTIFIER_POINTER(DECL_NAME(decl))
                                                       : "";
    uint32_t function = functions.add({strings.add(name), add_path(source_file(decl))});
    scopes.push_back({distance, function, origin, 0});
    return scopes.size() - 1;
}

const char *unit_file(tree decl)
{
    const_tree unit = in_lto_p ? get_ultimate_context(decl) : NULL_TREE;
    return unit && DECL_NAME(unit) ? IDENTIFIER_POINTER(DECL_NAME(unit))
           : in_lto_p              ? source_file(decl)
                                   : main_input_filename;
}

bool is_system_code(tree call)
{
    return DECL_IN_SYSTEM_HEADER(call ? block_ultimate_origin(call) : current_function_decl);
}

} // namespace

uint32_t scope_numbers::outermost()
{
    tree decl = current_function_decl;
    if (!m_numbers.count(NULL_TREE))
        m_numbers[NULL_TREE] = add_scope(decl, 0, add_path(unit_file(decl)));
    return m_numbers[NULL_TREE];
}

uint32_t scope_numbers::of_call(tree call)
{
    outermost();
    std::vector<tree> unnumbered;
    for (; !m_numbers.count(call); call = enclosing_call(BLOCK_SUPERCONTEXT(call)))
        unnumbered.push_back(call);
    uint32_t number = m_numbers[call];
    for (auto inner = unnumbered.rbegin(); inner != unnumbered.rend(); ++inner)
        m_numbers[*inner] = number =
            add_scope(block_ultimate_origin(*inner), scopes.size() - number,
                      LOCATION_LINE(BLOCK_SOURCE_LOCATION(*inner)));
    return number;
}

scope_numbers::place scope_numbers::of_marker(tree marker, const struct marker &facts,
                                              uint32_t line)
{
    /* What the C++ library inlines early into itself would take half of the table.  */
    tree call = enclosing_call(marker);
    uint32_t depth = facts.depth;
    for (; depth > 0 && call && is_system_code(call); depth--) {
        tree caller = enclosing_call(BLOCK_SUPERCONTEXT(call));
        if (!is_system_code(caller))
            break;
        line = LOCATION_LINE(BLOCK_SOURCE_LOCATION(call));
        call = caller;
    }

    uint32_t inner = of_call(call), owner = inner;
    for (; depth > 0; depth--)
        owner -= scopes[owner].distance;
    scopes[owner].record = 1 + records.add(facts.record);
    return {inner, owner, line,
            inner == owner ? facts.line
                           : usual_lines.emplace(scopes[inner].function, line).first->second};
}

void emit_scopes()
{
    if (scopes.empty())
        return;
    struct writer body = {}, whole = {};
    put_number(&body, strings.items.size());
    for (const std::string &text : strings.items)
        put_string(&body, text.c_str());
    put_number(&body, functions.items.size());
    for (uint32_t i = 0; i < functions.items.size(); i++)
        for (uint32_t field : {functions.items[i].first, functions.items[i].second, usual_lines[i]})
            put_number(&body, field);
    put_number(&body, records.items.size());
    for (uint64_t record : records.items)
        put_word(&body, record, 8);
    put_number(&body, scopes.size());
    for (const scope &item : scopes)
        for (uint32_t field : {item.distance, item.function, item.origin, item.record})
            put_number(&body, field);

    put_word(&whole, TABLE_VERSION, 1);
    put_word(&whole, body.size, 4);
    put_word(&whole, bytes_crc(body.data, body.size), 4);
    put_bytes(&whole, body.data, body.size);
    fprintf(asm_out_file,
            "\t.pushsection " SCOPES_SECTION ", \"\", %%progbits\n" SCOPES_LABEL
            ":%s\n\t.popsection\n",
            byte_directives(whole).c_str());
    free(body.data);
    free(whole.data);
}
