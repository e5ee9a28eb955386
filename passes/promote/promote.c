/* Each test is paid by all the executions that the earlier ones let through.  So a value must hold
   a good share of those, and must save enough for the code that it adds.  */
#include "passes/promote/promote.h"

#include "passes/cost-model.h"
#include "runtime/include/arcprof-raw.h"

static const struct {
    double least_share; /* Of the executions that reach the test.  */
    double saving;      /* Instructions, or their worth in time, each time that it holds.  */
    double growth;      /* Instructions.  */
} terms[N_VALUE_KINDS] = {
    /* A call that is mispredicted anyway loses little by a test that is.  */
    [VALUE_TARGET] = {0.35, 10, 5},
    [VALUE_DIVISOR] = {0.5, 12, 6},
    [VALUE_REMAINDER] = {0.6, 12, 6},
    [VALUE_SIZE] = {0.5, 12, 8},
};

/* Of all the executions.  Samples do not know a smaller share well.  */
static const double least_overall_share = 0.1;
/* Bytes.  Past this, the library's routines are as fast as any inline code.  */
static const uint64_t greatest_size = 256;

static bool pays(const struct value_site *site, double share, double reaching, uint64_t executions,
                 uint64_t effective_weight)
{
    struct cost_benefit estimate = {share * (double)executions * terms[site->kind].saving,
                                    terms[site->kind].growth, 0};
    return share >= least_overall_share && share >= terms[site->kind].least_share * reaching &&
           is_profitable(&estimate, effective_weight);
}

bool promotion_would_pay(const struct value_site *site, uint64_t executions,
                         uint64_t effective_weight)
{
    return pays(site, terms[site->kind].least_share, 1, executions, effective_weight);
}

static struct promotion mask_of(const struct value_site *site)
{
    struct promotion mask = {ARCPROF_MASK, 0};
    for (uint32_t i = 0; i < site->n_values; i++)
        if (site->values[i].value & ARCPROF_MASK)
            mask.share += site_share(site, site->values[i].count);
    return mask;
}

static bool has_fast_form(const struct value_site *site, uint64_t value)
{
    return site->kind == VALUE_SIZE ? value <= greatest_size : value != 0;
}

unsigned choose_promotions(const struct value_site *site, uint64_t executions,
                           uint64_t effective_weight, struct promotion *chosen)
{
    if (site->kind == VALUE_ARGUMENT)
        return 0;
    if (site->kind == VALUE_REMAINDER) {
        *chosen = mask_of(site);
        return pays(site, chosen->share, 1, executions, effective_weight);
    }
    struct value_count top[PROMOTION_LIMIT];
    unsigned n_top = site_top_values(site, top, PROMOTION_LIMIT), n_chosen = 0;
    double reaching = 1;
    for (unsigned i = 0; i < n_top; i++) {
        double share = site_share(site, top[i].count);
        if (!has_fast_form(site, top[i].value) ||
            !pays(site, share, reaching, executions, effective_weight))
            break;
        chosen[n_chosen++] = (struct promotion){top[i].value, share};
        reaching -= share;
    }
    return n_chosen;
}
