#include "plugin/profile-pass.h"

#include "plugin/base/arguments.h"
#include "plugin/instrument/instrument.h"
#include "plugin/legality/frames.h"
#include "plugin/pass-manager.h"
#include "plugin/use/guided.h"
#include "plugin/use/use.h"

unsigned profile_unit()
{
    finish_early_guidance();
    return arguments.generate ? instrument_unit() : optimise_unit(run_unit_passes);
}

/* Splitting by estimates would only add calls to the training build.  */
bool splits_by_counts(bool would_run, bool)
{
    return would_run && !arguments.generate && !(cfun && needs_its_parameters(cfun->decl));
}
