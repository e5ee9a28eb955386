#include "profdb/profile/privacy.h"

#include "profdb/graph/graph.h"
#include "runtime/include/arcprof-values.h"

/* The executions that a value must bear on: at least, and as a share of the profile's weight.  With
   fewer, it could save only a trifle (passes/cost-model.c).  */
static const uint64_t fewest_uses = 80;
static const double least_share_of_uses = 5e-6;

#define BIT(role) (1U << (role))

/* In any way but as a stride.  */
static const unsigned deciding_roles = BIT(ROLE_TEST) | BIT(ROLE_SELECTOR) | BIT(ROLE_BOUND) |
                                       BIT(ROLE_DIVISOR) | BIT(ROLE_SIZE) | BIT(ROLE_CALLEE);

bool roles_decide_time(unsigned roles)
{
    /* A constant index saves nothing, but a constant stride does.  */
    bool is_stride = roles & BIT(ROLE_ADDRESS) && roles & (BIT(ROLE_FACTOR) | BIT(ROLE_SHIFT));
    return is_stride || roles & deciding_roles;
}

static const unsigned kind_roles[N_VALUE_KINDS] = {
    [VALUE_TARGET] = BIT(ROLE_CALLEE),     [VALUE_DIVISOR] = BIT(ROLE_DIVISOR) | BIT(ROLE_WHOLE),
    [VALUE_REMAINDER] = BIT(ROLE_DIVISOR), [VALUE_SIZE] = BIT(ROLE_SIZE) | BIT(ROLE_WHOLE),
    [VALUE_RANGE] = BIT(ROLE_SIZE),
};

bool site_is_divisor_or_size(const struct value_site *site)
{
    unsigned roles = kind_roles[site->kind];
    for (uint32_t i = 0; i < site->n_uses; i++)
        roles |= BIT(site->uses[i].role);
    return roles & BIT(ROLE_WHOLE);
}

/* Each is judged alone: a key's hot arithmetic is no reason to keep it for one cold test.  */
static unsigned hot_roles(const struct graph *graph, const struct value_site *site,
                          uint64_t profile_weight)
{
    uint64_t uses[N_ROLES] = {0};
    for (uint32_t i = 0; i < site->n_uses; i++) {
        uint64_t *sum = &uses[site->uses[i].role];
        *sum = count_add(*sum, graph->blocks[site->uses[i].block].count);
    }
    unsigned roles = 0;
    for (unsigned role = 0; role < N_ROLES; role++) {
        uint64_t count = kind_roles[site->kind] & BIT(role) ? site->total : uses[role];
        if (count >= fewest_uses && (double)count >= least_share_of_uses * (double)profile_weight)
            roles |= BIT(role);
    }
    return roles;
}

bool value_may_be_kept(const struct record *record, const struct value_site *site,
                       struct value_count value, uint64_t profile_weight)
{
    unsigned roles = hot_roles(&record->graph, site, profile_weight);
    if (site->total < FEWEST_HOT_EXECUTIONS || !roles_decide_time(roles))
        return false;
    if (!(roles & deciding_roles))
        return is_short_stride(value.value) || value.is_constant;
    return site->type == VALUE_FUNCTION || value_is_simple(value.value) || value.is_constant ||
           (roles & BIT(ROLE_WHOLE) && value_fits_32_bits(value.value));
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
