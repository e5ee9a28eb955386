/* The C library finds its way to a short block's code by branches that all its callers share, and
   the call costs more than the work.  A form's test takes the place of those branches.  */
#include "passes/promote/short-blocks.h"

#include "passes/cost-model.h"

#include <libiberty.h>

/* Each has the least size of the first and of the last range that it takes in.  */
static const struct candidate {
    unsigned width, greatest, first_range, last_range;
    double instructions;
} candidates[] = {{1, 3, 1, 1, 9},   {4, 8, 4, 4, 7},    {8, 16, 8, 8, 7},    {16, 32, 17, 17, 7},
                  {4, 16, 4, 8, 15}, {8, 32, 8, 17, 15}, {16, 64, 17, 33, 15}};

/* Instructions, or their worth in time: of the call with its spills, and of a test that goes the
 * other way.  */
static const double call_cost = 30, failed_test_cost = 8;
/* Of the executions that reach the test; and of them all, for the forms together.  */
static const double least_reaching_share = 0.35, least_covered_share = 0.5;

/* TAKEN has a bit for the least size of each range that an earlier form has.  */
static double share_of(const struct value_site *site, const struct candidate *form, uint64_t *taken)
{
    double share = 0;
    for (uint32_t i = 0; i < site->n_values; i++) {
        uint64_t range = site->values[i].value;
        if (range < form->first_range || range > form->last_range || *taken >> range & 1)
            continue;
        share += site_share(site, site->values[i].count);
        *taken |= UINT64_C(1) << range;
    }
    return share;
}

unsigned choose_short_forms(const struct value_site *site, unsigned widest, uint64_t executions,
                            uint64_t effective_weight, struct short_form *chosen)
{
    uint64_t taken = 0;
    double reaching = 1;
    unsigned count = 0;
    for (; count < SHORT_FORM_LIMIT; count++) {
        const struct candidate *best = NULL;
        double best_saving = 0;
        for (const struct candidate *form = candidates; form < candidates + ARRAY_SIZE(candidates);
             form++) {
            double share = share_of(site, form, &(uint64_t){taken});
            double saving =
                share * (call_cost - form->instructions) - (reaching - share) * failed_test_cost;
            struct cost_benefit estimate = {saving * (double)executions, form->instructions, 0};
            if (form->width <= widest && share >= least_reaching_share * reaching &&
                saving > best_saving && is_profitable(&estimate, effective_weight)) {
                best = form;
                best_saving = saving;
            }
        }
        if (!best)
            break;
        chosen[count] =
            (struct short_form){best->width, best->greatest, share_of(site, best, &taken)};
        reaching -= chosen[count].share;
    }
    return 1 - reaching >= least_covered_share ? count : 0;
}
