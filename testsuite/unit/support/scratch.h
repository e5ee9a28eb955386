/* A private folder for tests that need files.  */
#ifndef ARCPROF_SCRATCH_H
#define ARCPROF_SCRATCH_H

#include "testsuite/unit/support/check.h"

/* Unit tests run from the top of the source tree.  */
#define FIXTURES "testsuite/fixtures"

/* Makes the folder and unpacks ARCHIVE into it.  Returns its path, or fails CHECK and returns
   null.  */
char *scratch_unpack(struct check *check, const char *archive);

/* Deletes the folder and frees its path.  */
void scratch_remove(struct check *check, char *scratch);

#endif
