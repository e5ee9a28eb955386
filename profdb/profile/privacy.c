#include "profdb/profile/privacy.h"

#include "profdb/graph/graph.h"
#include "runtime/include/arcprof-values.h"

/* The executions that a value must bear on: at least, and as a share of the profile's weight.  With
   fewer, it could save only a trifle (passes/cost-model.c).  */
static const uint64_t fewest_uses = 80;
static const double least_share_of_uses = 5e-6;

#define BIT(role) (1U << (role))

bool roles_decide_time(unsigned roles)
{
    /* A constant index saves nothing, but a constant stride does.  */
    bool is_stride = roles & BIT(ROLE_ADDRESS) && roles & (BIT(ROLE_FACTOR) | BIT(ROLE_SHIFT));
    return is_stride || roles & (BIT(ROLE_TEST) | BIT(ROLE_SELECTOR) | BIT(ROLE_BOUND) |
                                 BIT(ROLE_DIVISOR) | BIT(ROLE_SIZE) | BIT(ROLE_CALLEE));
}

static const unsigned kind_roles[N_VALUE_KINDS] = {
    [VALUE_TARGET] = BIT(ROLE_CALLEE),     [VALUE_DIVISOR] = BIT(ROLE_DIVISOR) | BIT(ROLE_WHOLE),
    [VALUE_REMAINDER] = BIT(ROLE_DIVISOR), [VALUE_SIZE] = BIT(ROLE_SIZE) | BIT(ROLE_WHOLE),
    [VALUE_RANGE] = BIT(ROLE_SIZE),
};

/* Given a GRAPH, only those in blocks that ran.  */
static unsigned roles_of(const struct value_site *site, const struct graph *graph)
{
    unsigned roles = kind_roles[site->kind];
    for (uint32_t i = 0; i < site->n_uses; i++)
        if (!graph || graph->blocks[site->uses[i].block].count)
            roles |= BIT(site->uses[i].role);
    return roles;
}

bool site_is_divisor_or_size(const struct value_site *site)
{
    return roles_of(site, NULL) & BIT(ROLE_WHOLE);
}

static bool site_is_hot(const struct graph *graph, const struct value_site *site,
                        uint64_t profile_weight)
{
    uint64_t uses = site->kind == VALUE_ARGUMENT ? 0 : site->total;
    for (uint32_t i = 0; i < site->n_uses; i++)
        uses = count_add(uses, graph->blocks[site->uses[i].block].count);
    return site->total >= FEWEST_HOT_EXECUTIONS && uses >= fewest_uses &&
           (double)uses >= least_share_of_uses * (double)profile_weight;
}

bool value_may_be_kept(const struct record *record, const struct value_site *site,
                       struct value_count value, uint64_t profile_weight)
{
    unsigned roles = roles_of(site, &record->graph);
    return site_is_hot(&record->graph, site, profile_weight) && roles_decide_time(roles) &&
           (site->type == VALUE_FUNCTION || value_is_simple(value.value) || value.is_constant ||
            (roles & BIT(ROLE_WHOLE) && value_fits_32_bits(value.value)));
}

uint64_t drop_private_values(struct record *record, uint64_t profile_weight)
{
    uint64_t n_dropped = 0;
    for (uint32_t i = 0; i < record->sites.count; i++) {
        struct value_site *site = &record->sites.items[i];
        uint32_t n_kept = 0;
        for (uint32_t k = 0; k < site->n_values; k++)
            if (value_may_be_kept(record, site, site->values[k], profile_weight))
                site->values[n_kept++] = site->values[k];
        n_dropped += site->n_values - n_kept;
        site->n_values = n_kept;
    }
    return n_dropped;
}
