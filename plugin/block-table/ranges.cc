/* The block table's address ranges.  A *machine block* is machine code that is entered only at its
   top, and runs to its bottom.  It is cut into a range for each block that its instructions came
   from.  A block whose pseudo-probe (markers.cc) is in the machine block, but none of its code, has
   an empty range.  One more, with no flags, says that another copy of the block goes uncounted.

   Sizes are differences of labels, which the assembler works out.  */
#include "plugin/base/arguments.h"
#include "plugin/base/temporary-value.h"
#include "plugin/block-table/block-table.h"
#include "plugin/block-table/markers.h"
#include "plugin/block-table/scopes.h"

extern "C" {
#include "profdb/sample/table-format.h"
}

namespace
{

/* GCC numbers labels of the same kind from 1.  */
unsigned last_label = 1 << 30;

struct range {
    rtx_insn *first; /* Null if it is empty.  */
    scope_numbers::place place;
    uint32_t block;
    unsigned flags; /* enum range_flags.  */
};

/* A function has one, or a hot and a cold one.  */
struct part {
    std::vector<range> ranges;
    std::vector<unsigned> labels; /* Of each range that is not empty, and then of the end.  */
};

std::vector<part> parts;
uint32_t outermost_scope;

/* The table's pieces for one section of code, which must lie together.  */
struct section_pieces {
    unsigned base; /* The label of its first part.  */
    std::string directives;
};

std::vector<section_pieces> sections;
/* Indices into those.  GCC has one object for the sections of a name, whatever their groups.  */
std::map<std::pair<const section *, std::string>, size_t> section_numbers;

/* Other labels count as a way into a block, and would change the code.  */
unsigned emit_label(rtx_insn *before)
{
    rtx_note *note =
        before ? emit_note_before(NOTE_INSN_DELETED, before) : emit_note(NOTE_INSN_DELETED);
    NOTE_KIND(note) = NOTE_INSN_DELETED_DEBUG_LABEL;
    NOTE_DELETED_LABEL_NAME(note) = nullptr;
    return CODE_LABEL_NUMBER(note) = ++last_label;
}

bool is_same_block(const range &a, const range &b)
{
    return a.block == b.block && a.place.owner == b.place.owner;
}

class range_finder
{
  public:
    void take(rtx_insn *insn)
    {
        marker facts;
        if (tree scope = pseudo_probe_marker(insn, &facts)) {
            m_pseudo_probes.push_back(make_range(nullptr, scope, facts));
            if (!has_all_pseudo_probes(scope))
                m_incomplete.push_back(m_pseudo_probes.back());
        } else if (NONDEBUG_INSN_P(insn) && active_insn_p(insn)) {
            take_instruction(insn);
        }
        if (LABEL_P(insn) || JUMP_P(insn) || BARRIER_P(insn))
            end_machine_block();
        if (NOTE_P(insn) && NOTE_KIND(insn) == NOTE_INSN_SWITCH_TEXT_SECTIONS)
            end_part(insn);
    }

    void end_part(rtx_insn *end)
    {
        end_machine_block();
        for (const range &range : m_part.ranges)
            if (range.first)
                m_part.labels.push_back(emit_label(range.first));
        m_part.labels.push_back(emit_label(end));
        parts.push_back(std::move(m_part));
        m_part = {};
    }

    scope_numbers scopes;

  private:
    range make_range(rtx_insn *insn, tree scope, const marker &facts)
    {
        uint32_t line = insn ? insn_line(insn) : facts.line;
        return {insn, scopes.of_marker(scope, facts, line), facts.block, 0};
    }

    /* An instruction with no marker, such as a spill, goes with its neighbours.  */
    void take_instruction(rtx_insn *insn)
    {
        m_first = m_first ? m_first : insn;
        marker facts;
        tree scope = find_marker(insn_scope(insn), &facts);
        if (!scope)
            return;
        range next = make_range(insn, scope, facts);
        if (m_machine_block.empty() || !is_same_block(m_machine_block.back(), next) ||
            m_machine_block.back().place.scope != next.place.scope)
            m_machine_block.push_back(next);
    }

    void count_pseudo_probe(range probe)
    {
        for (range &range : m_machine_block)
            if (is_same_block(range, probe) && !(range.flags & RANGE_COUNTS)) {
                range.flags |= RANGE_COUNTS;
                return;
            }
        probe.flags = RANGE_COUNTS;
        m_machine_block.push_back(probe);
    }

    void end_machine_block()
    {
        /* Pseudo-probes with no instruction have no address at which to count them.  */
        if (m_first && m_machine_block.empty())
            m_machine_block.push_back(!m_pseudo_probes.empty() ? m_pseudo_probes.back()
                                      : !m_part.ranges.empty() ? m_part.ranges.back()
                                                               : range{nullptr, nowhere(), 0, 0});
        if (m_first) {
            m_machine_block[0].first = m_first;
            m_machine_block[0].flags = RANGE_STARTS;
            for (const range &probe : m_pseudo_probes)
                count_pseudo_probe(probe);
            m_machine_block.insert(m_machine_block.end(), m_incomplete.begin(), m_incomplete.end());
            m_part.ranges.insert(m_part.ranges.end(), m_machine_block.begin(),
                                 m_machine_block.end());
        }
        m_machine_block.clear();
        m_pseudo_probes.clear();
        m_incomplete.clear();
        m_first = nullptr;
    }

    scope_numbers::place nowhere()
    {
        return {scopes.outermost(), scopes.outermost(), 0, 0};
    }

    part m_part;
    std::vector<range> m_machine_block, m_pseudo_probes, m_incomplete;
    rtx_insn *m_first = nullptr;
};

std::string label_name(unsigned label)
{
    char name[32];
    ASM_GENERATE_INTERNAL_LABEL(name, "LDL", label);
    return targetm.strip_name_encoding(name);
}

std::string distance(unsigned from, unsigned to)
{
    return label_name(to) + "-" + label_name(from);
}

std::string range_numbers(const part &part)
{
    std::string text;
    uint32_t scope = outermost_scope;
    std::map<uint32_t, uint32_t> last_block; /* By owner.  */
    const unsigned *label = part.labels.data();
    for (const range &range : part.ranges) {
        text += "\n\t.uleb128 ";
        if (range.first) {
            text += "((" + distance(label[0], label[1]) + ")<<" + std::to_string(RANGE_FLAG_BITS) +
                    ")+";
            label++;
        }
        text += std::to_string(range.flags);
        auto add = [&](uint64_t number) { text += "," + std::to_string(number); };
        unsigned steps = (range.place.scope != scope ? STEP_SCOPE : 0) |
                         (range.place.line != range.place.expected_line ? STEP_LINE : 0);
        add(step_between(last_block[range.place.owner], range.block) << STEP_FLAG_BITS | steps);
        if (steps & STEP_SCOPE)
            add(step_between(scope, range.place.scope));
        if (steps & STEP_LINE)
            add(step_between(range.place.expected_line, range.place.line));
        scope = range.place.scope;
        last_block[range.place.owner] = range.block;
    }
    return text;
}

/* Gold resolves a reference to dropped code as its addend.  The assembler makes a label into an
   offset in its section, which a partial link may put behind others until the offset looks like an
   address.  A symbol needs no addend, and ".reloc" keeps it.  No partial link joins the sections of
   COMDAT groups, so they can do without.  Of two names for an address, perf shows the one with
   fewer underscores in front.  */
std::string base_directives(unsigned base, bool is_grouped)
{
    if (is_grouped)
        return "\n\t.dc.a " + label_name(base);
    std::string symbol = "___arcprof.base." + std::to_string(sections.size());
    return "\n\t.set " + symbol + ", " + label_name(base) + "\n\t.reloc ., BFD_RELOC_" +
           std::to_string(POINTER_SIZE) + ", " + symbol + "\n\t.dc.a 0";
}

/* Like DWARF, the table is in no COMDAT group and is not tied to the code's sections: partial links
   by gold and mold join sections of one name whatever their groups and ties.  So it outlives code
   that the linker drops.  Addresses are given from the section's first part, which then comes out
   as zero.  */
void add_part(const part &part, const section *code)
{
    tree group = DECL_COMDAT_GROUP(current_function_decl);
    bool is_grouped = HAVE_COMDAT_GROUP && group && code->common.flags & SECTION_LINKONCE;
    std::string group_name =
        !is_grouped ? "" : IDENTIFIER_POINTER(DECL_P(group) ? DECL_NAME(group) : group);
    auto found = section_numbers.emplace(std::make_pair(code, group_name), sections.size());
    if (found.second)
        sections.push_back({part.labels[0], ""});
    section_pieces &pieces = sections[found.first->second];
    if (found.second)
        pieces.directives += "\n\t.byte " + std::to_string(TABLE_VERSION) +
                             base_directives(pieces.base, is_grouped) + "\n\t.4byte " SCOPES_LABEL;
    else
        pieces.directives += "\n\t.uleb128 " + std::to_string(SAME_SECTION) + "," +
                             distance(pieces.base, part.labels[0]);
    pieces.directives += "\n\t.uleb128 " + std::to_string(outermost_scope) + "," +
                         std::to_string(part.ranges.size()) + range_numbers(part);
}

void finish_unit(void *, void *)
{
    if (!asm_out_file || seen_error())
        return;
    for (const section_pieces &pieces : sections)
        fprintf(asm_out_file,
                "\t.pushsection " RANGES_SECTION ", \"\", %%progbits%s\n\t.popsection\n",
                pieces.directives.c_str());
    emit_scopes();
}

} // namespace

unsigned label_ranges()
{
    range_finder finder;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn))
        finder.take(insn);
    finder.end_part(nullptr);
    outermost_scope = finder.scopes.outermost();
    strip_markers();
    return 0;
}

unsigned emit_ranges()
{
    temporary_value<bool> is_cold(in_cold_section_p, first_function_block_is_cold);
    for (const part &part : parts) {
        if (!part.ranges.empty())
            add_part(part, current_function_section());
        in_cold_section_p = !in_cold_section_p;
    }
    parts.clear();
    return 0;
}

void register_table_callbacks()
{
    if (!wants_block_table())
        return;
    watch_pseudo_probes();
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
    /* Else the link would drop the pseudo-probes as it read them.  */
    if (is_link_time())
        debug_nonbind_markers_p = 1;
}
