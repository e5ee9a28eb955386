/* The block table's scopes: each function of the object, and the calls inlined into it.  */
#ifndef ARCPROF_PLUGIN_BLOCK_TABLE_SCOPES_H
#define ARCPROF_PLUGIN_BLOCK_TABLE_SCOPES_H

#include "plugin/block-table/markers.h"

/* The label of the object's list.  */
#define SCOPES_LABEL ".Larcprof_scopes"

/* Numbers the scopes of the current function.  */
class scope_numbers
{
  public:
    /* Of the function itself.  */
    uint32_t outermost();

    struct place {
        uint32_t scope; /* That of the innermost inlined call.  */
        uint32_t owner; /* That of the function whose record has the block.  */
        uint32_t line, expected_line;
    };
    /* Of code from LINE in MARKER.  */
    place of_marker(tree marker, const struct marker &facts, uint32_t line);

  private:
    uint32_t of_call(tree call);

    std::map<tree, uint32_t> m_numbers;
};

/* At the end of the object.  */
void emit_scopes();

#endif
