/* The output of "perf script", for the program ./mix.  */
#include "profdb/sample/perf-text.h"
#include "profdb/tool/estimates.h"
#include "testsuite/fuzz/harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct recording recording;
    struct perf_text text;
    char *error = NULL;
    recording_init(&recording);
    add_binary(&recording, "mix", BINARY_SYMBOLS);
    perf_text_init(&text, &recording, "input");
    FILE *input = fopen(as_file(data, size), "r");
    if (size % 2)
        perf_text_read_build_ids(&text, input);
    rewind(input);
    if (perf_text_read(&text, input, &error) && recording.modules->samples) {
        struct profile profile = {0};
        module_misfit(recording.modules);
        module_estimate(recording.modules, &profile);
        check_round_trip(&profile);
    }
    fclose(input);
    perf_text_free(&text);
    recording_free(&recording);
    free(error);
    return 0;
}
