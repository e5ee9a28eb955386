/* What every C++ file of the plugin starts from: GCC, the plain C that it drives, and the entry
   points that the pass table and the callbacks name.  */
#ifndef ARCPROF_PLUGIN_H
#define ARCPROF_PLUGIN_H

#include "plugin/gcc.h"
#include "plugin/ir.h"

extern "C" {
#include "plugin/options.h"
#include "profdb/graph/hash.h"
#include "profdb/graph/match.h"
#include "profdb/store/codec.h"
#include "profdb/store/database.h"
#include "profdb/store/lookup.h"
#include "profdb/store/manifest.h"
#include "profdb/store/names.h"
#include "profdb/store/privacy.h"
#include "profdb/store/source-path.h"
}

const char *const plugin_name = "arcprof";

/* Gives a variable of GCC's another value for a scope.  */
template <class type> class temporary_value
{
  public:
    temporary_value(type &variable, type value) : m_variable(variable), m_saved(variable)
    {
        variable = value;
    }
    ~temporary_value()
    {
        m_variable = m_saved;
    }

  private:
    type &m_variable;
    type m_saved;
};

/* plugin.cc */
extern struct options arguments;
/* Reports a message from the plain C, and ends the compile.  */
[[noreturn]] void fail(const char *message);

/* explain.cc: says what a pass did, or declined to do, in its dump and under -fopt-info.  What it
   did to the current function, or to DECL, also goes into the object.  */
void explain_in(tree decl, location_t location, const char *format, ...) ATTRIBUTE_PRINTF_3;
void explain(location_t location, const char *format, ...) ATTRIBUTE_PRINTF_2;
void explain_missed(location_t location, const char *format, ...) ATTRIBUTE_PRINTF_2;
/* As the source spells it.  */
std::string display_name(tree decl);

/* flags.cc */
void adjust_flags();

/* pass-table.cc */
void register_passes();

/* source.cc, instrument.cc, loop-counters.cc and threads.cc: the passes.  */
unsigned note_source();
unsigned instrument_unit();
unsigned count_loops_in_registers();
unsigned count_per_thread();
void register_thread_callbacks();

/* counters.cc */
void register_link_guard();

/* count-repairs.cc */
unsigned cap_counts();
unsigned cap_counts_of_parts();
unsigned weigh_computed_jumps();

/* refine.cc */
unsigned refine_function();
unsigned describe_refined_function();
void register_refining_callbacks();

/* identities.cc */
void register_identity_callbacks();

/* retention.cc */
void register_retention_callbacks();

/* use.cc: the database of use=, opened on first demand.  */
const database &used_database();
/* The sum of its block counts, or 0 without use=.  */
uint64_t profile_weight();

/* thresholds.cc and untrained.cc */
void register_threshold_callbacks();
void register_untrained_callbacks();

/* preprocessor.cc */
void register_preprocessor_callbacks();

#endif
