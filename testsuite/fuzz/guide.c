/* A guide file.  */
#include "profdb/store/guide.h"
#include "profdb/tool/commands/commands.h"
#include "testsuite/fuzz/harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct guide guide;
    char *path = as_file(data, size), *error = NULL;
    if (guide_read(&guide, path, &error))
        try_command(&analyze_command, (char *[]){"analyze", "--guide", path, "profile", NULL});
    guide_free(&guide);
    free(error);
    return 0;
}
