/* A caller of unchanged shape that now names B where it named A has either seen A renamed, or
   been edited to call something else.  It is taken for a rename if A was a profiled function and
   is gone from this unit, and B either is new to the profile or has A's shape.  */
#include "profdb/store/renames.h"

#include "profdb/base/compare.h"

#include <libiberty.h>
#include <stdlib.h>

/* How many records of one name are searched for a shape.  */
static const uint64_t namesake_limit = 64;

void renames_init(struct renames *renames, const struct merged *database,
                  struct definition *definitions, size_t n_definitions)
{
    size_t n = n_definitions;
    for (size_t i = 0; i < n_definitions; i++)
        n += definitions[i].source.n_callees;
    *renames = (struct renames){database, n_definitions, 0, definitions, XNEWVEC(uint64_t, n), 0};
    for (size_t i = 0; i < n_definitions; i++) {
        renames->mentioned[renames->n_mentioned++] = definitions[i].name;
        for (uint32_t k = 0; k < definitions[i].source.n_callees; k++)
            renames->mentioned[renames->n_mentioned++] = definitions[i].source.callees[k];
    }
    qsort(renames->mentioned, n, sizeof *renames->mentioned, by_first_word);
}

void renames_free(struct renames *renames)
{
    free(renames->mentioned);
}

struct definition *find_definition(const struct renames *renames, uint64_t name)
{
    if (renames->n_definitions == 0)
        return NULL;
    return bsearch(&name, renames->definitions, renames->n_definitions,
                   sizeof *renames->definitions, by_first_word);
}

static const struct inlinee *find_inlinee(const struct record *record, uint64_t name)
{
    for (uint32_t i = 0; i < record->n_inlinees; i++)
        if (record->inlinees[i].name == name)
            return &record->inlinees[i];
    return NULL;
}

struct entries find_namesakes(struct renames *renames, uint64_t name)
{
    struct entries found = {0};
    if (!renames->error)
        merged_find(renames->database, key_of_name(name), &found, &renames->error);
    return renames->error ? (struct entries){0} : found;
}

static bool was_profiled(struct renames *renames, const struct record *caller, uint64_t name)
{
    return find_inlinee(caller, name) || find_namesakes(renames, name).count > 0;
}

static bool had_shape(struct renames *renames, const struct record *caller, uint64_t name,
                      uint64_t shape)
{
    const struct inlinee *inlinee = find_inlinee(caller, name);
    if (inlinee)
        return inlinee->source.shape == shape;
    struct entries found = find_namesakes(renames, name);
    bool had = false;
    for (uint64_t i = 0; i < found.count && i < namesake_limit && !had; i++) {
        struct record record;
        if (!merged_fetch(renames->database, found.first + i, &record, &renames->error))
            break;
        had = record.source.shape == shape;
        record_free(&record);
    }
    return had;
}

static bool is_rename(struct renames *renames, const struct record *caller, uint64_t from,
                      uint64_t to)
{
    if (bsearch(&from, renames->mentioned, renames->n_mentioned, sizeof from, by_first_word) ||
        !was_profiled(renames, caller, from))
        return false;
    const struct definition *definition = find_definition(renames, to);
    if (definition && definition->is_library)
        return false;
    return !was_profiled(renames, caller, to) ||
           (definition && had_shape(renames, caller, from, definition->source.shape));
}

bool source_is_unchanged(struct renames *renames, const struct record *record,
                         const struct source *old, const struct source *current, bool learn)
{
    if (old->shape != current->shape || old->n_callees != current->n_callees)
        return false;
    for (uint32_t i = 0; i < old->n_callees; i++)
        if (old->callees[i] != current->callees[i] &&
            !is_rename(renames, record, old->callees[i], current->callees[i]))
            return false;
    for (uint32_t i = 0; learn && i < old->n_callees; i++) {
        struct definition *callee = find_definition(renames, current->callees[i]);
        if (callee && old->callees[i] != current->callees[i])
            callee->former_name = old->callees[i];
    }
    return true;
}
