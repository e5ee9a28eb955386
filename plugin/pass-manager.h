/* What a row of the pass table means, and putting the table into GCC's pipeline.  */
#ifndef ARCPROF_PLUGIN_PASS_MANAGER_H
#define ARCPROF_PLUGIN_PASS_MANAGER_H

#include "plugin/base/explain.h"
#include "plugin/use/use.h"

/* Beside the first instance of one of GCC's passes, as -fdump-passes names it but for its prefix
   and number.  A pass is of the same kind as that one: GIMPLE, RTL or IPA.  */
struct pass_position {
    pass_positioning_ops how;
    const char *reference;
};

static inline pass_position before(const char *pass)
{
    return {PASS_POS_INSERT_BEFORE, pass};
}

static inline pass_position after(const char *pass)
{
    return {PASS_POS_INSERT_AFTER, pass};
}

static inline pass_position in_place_of(const char *pass)
{
    return {PASS_POS_REPLACE, pass};
}

/* Overrules the gate of one of GCC's passes.  OURS_RUNS is whether the row's own pass does.  */
struct steering {
    const char *pass;
    bool (*runs)(bool would_run, bool ours_runs);
};

static inline bool unless_ours_runs(bool would_run, bool ours_runs)
{
    return would_run && !ours_runs;
}

/* One of a row's functions.  The build makes every reference weak, so one that was declared and
   never defined is null, and must not pass for one that the row left out.  */
template <class signature> class row_function
{
  public:
    row_function() = default;
    row_function(signature *function) : m_function(function)
    {
        /* The compiler does not know that it may be.  */
        signature *volatile linked = function;
        if (!linked)
            fail("a function that the pass table names is declared, but not defined");
    }
    operator signature *() const
    {
        return m_function;
    }

  private:
    signature *m_function = nullptr;
};

/* A row gives its fields in this order, and leaves out those that it does not need.  */
struct pass_row {
    /* That of its dump.  By GCC's custom, one that starts with a star is of no interest to users.
     */
    const char *name = nullptr;
    pass_position position = {};
    /* Passes of GCC's that must come earlier, and later.  Checked when the plugin loads.  */
    std::vector<const char *> follows = {}, precedes = {};
    /* The name for disable= that turns the pass off.  */
    const char *disable = nullptr;
    /* One that turns off only a part of it, and that the pass asks is_disabled about.  */
    const char *disable_part = nullptr;
    /* Whether it runs, on the current function if it is no IPA pass.  Without one it always does.
     */
    row_function<bool()> gate = {};
    /* Returns GCC's TODO flags.  */
    row_function<unsigned()> run = {};
    /* In place of RUN and POSITION, for a pass that needs the profile's values.  It runs within the
       profiling pass, and shares its dump.  */
    row_function<void(trained_unit &)> run_on_unit = {};
    /* It puts other counts in place of the function's, which then need not add up as well.  */
    bool replaces_counts = false;
    /* A row may do nothing else.  */
    steering steers = {};
    /* Called when the plugin loads, to register callbacks and hooks.  */
    row_function<void()> set_up = {};
};

/* passes/pass-table.cc defines it.  */
const std::vector<pass_row> &pass_table();

/* Those of the table, "all", and a null.  */
const char *const *disable_names();

void register_passes();

/* The rows that have RUN_ON_UNIT.  */
void run_unit_passes(trained_unit &unit);

#endif
