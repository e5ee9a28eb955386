#include "plugin/record/unit.h"

#include "plugin/base/arguments.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/record/referents.h"
#include "plugin/record/source.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/base/file.h"
#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/limits.h"
#include "profdb/profile/source-path.h"
}

#include <file-prefix-map.h>

char *recorded_path(const char *file)
{
    return display_path(remap_macro_filename(file), get_src_pwd());
}

bool can_profile(tree decl)
{
    return DECL_SOURCE_LOCATION(decl) != BUILTINS_LOCATION &&
           !lookup_attribute("no_profile_instrument_function", DECL_ATTRIBUTES(decl)) &&
           !lookup_attribute("naked", DECL_ATTRIBUTES(decl)) &&
           (!arguments.generate || options_select_file(&arguments, source_file(decl)));
}

/* Which inline and template names a unit has depends on the optimiser.  */
static bool is_given_to_linker(tree decl)
{
    return TREE_PUBLIC(decl) && !DECL_COMDAT(decl) && !DECL_EXTERNAL(decl) &&
           !DECL_ARTIFICIAL(decl);
}

/* Of the names that the unit gives the linker.  Never 0.  */
static uint64_t unit_digest()
{
    uint64_t digest = 0;
    symtab_node *symbol;
    FOR_EACH_DEFINED_SYMBOL (symbol)
        if (is_given_to_linker(symbol->decl))
            digest += name_hash(assembler_name(symbol->decl));
    /* A unit that only registers itself from a constructor has no such name.  */
    if (digest == 0)
        for (const auto &function : unit_sources())
            digest += function.first;
    return digest | 1;
}

/* Of the functions written in the main file.  Every program has a main, so that says nothing.  */
static struct sketch unit_sketch()
{
    struct sketch sketch = {};
    std::vector<uint64_t> minima(SKETCH_SIZE, UINT64_MAX);
    for (const auto &function : unit_sources()) {
        const char *file = LOCATION_FILE(function.second.location);
        if (function.second.name != "main" && file && strcmp(file, main_input_filename) == 0)
            sketch_add(&sketch, minima.data(), function.first);
    }
    return sketch;
}

/* The least hash of the name of a function that it gives the linker; or that of main, if it has no
 * other; or 0.  */
static uint64_t unit_anchor()
{
    std::set<std::pair<bool, uint64_t>> names;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        uint64_t name = name_hash(assembler_name(node->decl));
        if (is_given_to_linker(node->decl) && unit_sources().count(name))
            names.emplace(MAIN_NAME_P(DECL_NAME(node->decl)), name);
    }
    return names.empty() ? 0 : names.begin()->second;
}

/* Preprocessed source names the profile's files and the guide.  */
static bool is_own_input(const std::string &file)
{
    return (arguments.use && (file + "/").rfind(std::string(arguments.use) + "/", 0) == 0) ||
           (arguments.guide && file == arguments.guide);
}

/* Of the files as they are on disk, whatever their order and the options; or 0.  */
static uint32_t unit_text()
{
    std::set<std::string> files;
    for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
        if (map->to_file && !map->sysp && !is_own_input(map->to_file))
            files.insert(map->to_file);
    }
    std::set<uint64_t> hashes;
    for (const std::string &file : files) {
        struct stat status;
        struct mapping bytes;
        char *unread = nullptr;
        /* A #line may name anything.  */
        if (stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
            file_map(&bytes, file.c_str(), false, &unread)) {
            hashes.insert(hash_bytes(0, bytes.data, bytes.size));
            file_unmap(&bytes);
        }
        free(unread);
    }
    uint64_t text = 0;
    for (uint64_t hash : hashes)
        text = hash_word(text, hash) | 1;
    return text;
}

bool is_local(tree decl)
{
    return TREE_PUBLIC(decl) ? MAIN_NAME_P(DECL_NAME(decl)) : !DECL_DECLARED_INLINE_P(decl);
}

void name_record(struct record *record)
{
    tree decl = current_function_decl;
    record->name = xstrdup(assembler_name(decl));
    record->file = recorded_path(source_file(decl));
    record->line = DECL_SOURCE_LINE(decl);
}

bool fits_a_record()
{
    return MAX(n_basic_blocks_for_fn(cfun), n_edges_for_fn(cfun)) <= GRAPH_LIMIT &&
           strlen(assembler_name(current_function_decl)) <= NAME_LIMIT;
}

static const source_function *source_named(const std::string &name)
{
    auto found = unit_sources().find(name_hash(name.c_str()));
    return found == unit_sources().end() ? nullptr : &found->second;
}

static void describe(struct record *record, flow_map *map, uint64_t digest)
{
    /* The early passes found callees that are const, cannot throw or do not return.  */
    if (execute_fixup_cfg() & TODO_cleanup_cfg)
        cleanup_tree_cfg();
    read_flow(record, map);

    tree decl = current_function_decl;
    name_record(record);
    record->unit = is_local(decl) ? digest : 0;
    if (const source_function *written = source_named(record->name)) {
        source_copy(&record->source, &written->source);
        record->passed = written->passed;
        add_referents(&record->referents, written->referents);
    } else {
        /* GCC made it, as an OpenMP region or a target clone, of the function before the dot.  */
        if (const source_function *parent =
                source_named({record->name, strcspn(record->name, ".")}))
            source_copy(&record->source, &parent->source);
        record->source.shape = hash_word(record->source.shape, graph_hash(&record->graph));
    }
    record->checksum = record_checksum(record);
}

unit::unit() : digest(unit_digest()), text(unit_text())
{
    struct sketch sketch = unit_sketch();
    uint64_t anchor = unit_anchor();
    for (cgraph_node *node : functions_with_bodies()) {
        if (!can_profile(node->decl))
            continue;
        function_scope scope(node);
        if (!fits_a_record()) {
            inform(DECL_SOURCE_LOCATION(node->decl),
                   "this function is not profiled: it is past the limit of %d blocks or arcs, or "
                   "of %d bytes in its name [arcprof]",
                   GRAPH_LIMIT, NAME_LIMIT);
            continue;
        }
        nodes.push_back(node);
        records.emplace_back();
        maps.emplace_back();
        records.back().sketch = sketch;
        records.back().text = text;
        records.back().anchor = is_local(node->decl) ? anchor : 0;
        describe(&records.back(), &maps.back(), digest);
    }
    findings.resize(nodes.size());
}

unit::~unit()
{
    for (struct record &record : records)
        record_free(&record);
    for (finding &found : findings) {
        record_free(&found.record);
        free(found.other_units);
    }
    renames_free(&renames);
}

bool unit::is_unedited() const
{
    return text && std::any_of(findings.begin(), findings.end(),
                               [&](const finding &found) { return found.record.text == text; });
}

const char *unit::look_up(const merged *database)
{
    for (const auto &function : unit_sources())
        m_definitions.push_back({function.first, function.second.source, 0,
                                 in_system_header_at(function.second.location) != 0});
    renames_init(&renames, database, m_definitions.data(), m_definitions.size());
    lookup_functions(&renames, records.data(), records.size(), findings.data());
    return renames.error;
}
