/* What the fuzz targets share.  */
#ifndef ARCPROF_FUZZ_HARNESS_H
#define ARCPROF_FUZZ_HARNESS_H

#include "profdb/profile/profile.h"
#include "profdb/tool/cli.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds these bytes, until the next call.  */
char *as_file(const uint8_t *data, size_t size);

/* Runs a subcommand, which may fail.  WORDS starts with its name, and ends with null.  */
void try_command(const struct command *command, char **words);

/* What a reader has accepted, a writer must be able to write and a reader to accept again.  Frees
   PROFILE.  */
void check_round_trip(struct profile *profile);

#endif
