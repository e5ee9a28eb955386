/* Value sites: the places in a function whose operands are profiled, and what they held.  */
#ifndef ARCPROF_PROFILE_VALUES_H
#define ARCPROF_PROFILE_VALUES_H

#include <stdbool.h>
#include <stdint.h>

enum value_kind {
    VALUE_ARGUMENT,
    VALUE_TARGET, /* Of an indirect or virtual call.  */
    VALUE_DIVISOR,
    VALUE_REMAINDER, /* Of an unsigned %.  A value has the bit ARCPROF_MASK if a mask would do.  */
    VALUE_SIZE,      /* Of memcpy or its kin.  */
    VALUE_RANGE,     /* Of the same, as in runtime/include/arcprof-values.h.  */
    N_VALUE_KINDS
};

enum value_type {
    VALUE_UNSIGNED,
    VALUE_SIGNED,
    VALUE_FUNCTION, /* A function_identity, or 0 for a null pointer.  */
    N_VALUE_TYPES
};

/* What an argument, or something computed from it alone, serves as.  */
enum role {
    ROLE_ARITHMETIC, /* An operation with nothing else variable in it.  */
    ROLE_TEST,       /* Likewise a two-way test.  */
    ROLE_SELECTOR,   /* Likewise a switch.  */
    ROLE_COMPARAND,  /* One side of a test.  */
    ROLE_BOUND,      /* One side of a loop's test, perhaps added to a base.  */
    ROLE_DIVISOR,
    ROLE_SHIFT,
    ROLE_FACTOR, /* A multiplier, or the step of a loop's counter.  */
    ROLE_SIZE,
    ROLE_CALLEE,
    ROLE_PASSED,  /* An argument of another call.  */
    ROLE_ADDRESS, /* A part of one, perhaps through arithmetic with other variables.  */
    ROLE_WHOLE,   /* Beside a divisor or a size that is the whole argument, in every call.  */
    N_ROLES
};

struct value_use {
    uint32_t block, role;
};

struct value_count {
    uint64_t value, count;
    bool is_constant; /* It is kept because it is a constant of the program's source.  */
};

struct value_site {
    /* Made from the kind, the operand's expression and the site's place among those like it, so
       that it outlasts edits elsewhere in the function.  */
    uint64_t key;
    uint32_t kind, type;
    uint32_t block; /* GRAPH_ENTRY for an argument.  */

    /* Only for an argument.  */
    char *name;
    uint32_t n_uses;
    struct value_use *uses;

    uint64_t total; /* Executions.  The values' counts are estimates, and add up to no more.  */
    uint32_t n_values;
    struct value_count *values; /* By ascending value.  */
};

struct value_sites {
    uint32_t count;
    struct value_site *items; /* By ascending key.  */
};

const char *value_kind_name(enum value_kind kind);

struct value_site *sites_find(const struct value_sites *sites, uint64_t key);
void sites_scale(struct value_sites *sites, uint64_t factor);
/* Takes the whole union, so that the order and grouping of additions do not matter.  Leaves ADDEND
   empty.  */
void sites_absorb(struct value_sites *sum, struct value_sites *addend);
void sites_free(struct value_sites *sites);

void site_add_value(struct value_site *site, struct value_count added);
/* Fills TOP with the LIMIT commonest values, commonest first, and returns how many there are.  */
unsigned site_top_values(const struct value_site *site, struct value_count *top, unsigned limit);

static inline double site_share(const struct value_site *site, uint64_t count)
{
    return count >= site->total ? count > 0 : (double)count / (double)site->total;
}

#endif
