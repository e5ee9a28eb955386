#include "testsuite/unit/support/scratch.h"

#include <libiberty.h>
#include <stdlib.h>

static bool run(struct check *check, const char *const *words)
{
    int status = 0, cause;
    const char *fault =
        pex_one(PEX_SEARCH, words[0], (char *const *)words, words[0], NULL, NULL, &status, &cause);
    return check_that(check, !fault && status == 0, "%s failed", words[0]);
}

char *scratch_unpack(struct check *check, const char *archive)
{
    char *scratch = concat(choose_tmpdir(), "arcprof-XXXXXX", NULL);
    if (!check_that(check, mkdtemp(scratch) != NULL, "cannot make %s", scratch)) {
        free(scratch);
        return NULL;
    }
    /* With -m, since tar warns of a time that is ahead of this host's clock.  */
    if (run(check, (const char *[]){"tar", "-xzmf", archive, "-C", scratch, NULL}))
        return scratch;
    scratch_remove(check, scratch);
    return NULL;
}

void scratch_remove(struct check *check, char *scratch)
{
    run(check, (const char *[]){"rm", "-r", scratch, NULL});
    free(scratch);
}
