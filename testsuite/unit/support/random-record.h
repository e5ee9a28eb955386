/* Seeded random records and profiles, for the store's tests.  */
#ifndef ARCPROF_RANDOM_RECORD_H
#define ARCPROF_RANDOM_RECORD_H

#include "profdb/store/merged.h"
#include "testsuite/unit/support/random-graph.h"

/* A record with all counts zero.  BODY decides its source, its graph and its inlinees, so records
   with equal BODY, NAME and UNIT are summed.  */
struct record random_record(uint64_t body, const char *name, uint64_t unit);

/* Changes all that the checksum leaves out, as another build of the same code might.  */
void random_metadata(struct record *record, struct rng *rng);

/* Adds N_RECORDS trained records.  They are drawn from a few functions, so that any two such
   profiles share some, and have some that differ only in unit or in body.  */
void random_profile(struct profile *profile, struct rng *rng, unsigned n_records);

/* The merged file of PROFILE, which is freed.  */
struct writer finish_profile(struct profile *profile);

/* Whether two records agree in all that a merged file keeps.  */
bool same_record(const struct record *a, const struct record *b);

bool same_bytes(const struct writer *a, const struct writer *b);

#endif
