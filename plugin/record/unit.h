/* The unit being compiled, as both builds must see it: each function as a record.  */
#ifndef ARCPROF_PLUGIN_RECORD_UNIT_H
#define ARCPROF_PLUGIN_RECORD_UNIT_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/profile/record.h"
#include "profdb/store/lookup.h"
#include "profdb/store/merged.h"
#include "profdb/store/renames.h"
}

/* The vectors run in parallel, with an item for each function that can be profiled.  */
class unit
{
  public:
    unit();
    ~unit();
    unit(const unit &) = delete;

    /* Fills FINDINGS.  Returns null, or the damage that was met in the database.  */
    const char *look_up(const merged *database);
    /* After that: whether training saw these very files.  */
    bool is_unedited() const;

    const uint64_t digest; /* The unit field of its local functions.  */
    const uint32_t text;
    std::vector<cgraph_node *> nodes;
    std::vector<struct record> records;
    std::vector<flow_map> maps;
    std::vector<finding> findings;
    struct renames renames = {};

  private:
    std::vector<definition> m_definitions;
};

/* Whether other units may have a different function of this name.  The copies of an inline
   function, even a static one, are one function.  */
bool is_local(tree decl);

/* As the database has it.  From the heap.  */
char *recorded_path(const char *file);
bool can_profile(tree decl);

/* Of the current function.  */
void name_record(struct record *record);
bool fits_a_record();

#endif
