/* arcprof merge: summing profiles into the canonical file.  */
#include "profdb/profile/prior.h"
#include "profdb/profile/profile.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/output.h"

#include <libiberty.h>
#include <stdlib.h>

/* Of the samples' weight.  Any two programs share a main.  */
static const double least_known_share = 0.2;

struct input {
    const char *path;
    uint64_t weight;
};

static void take_prior(struct profile *sum, const char *path)
{
    if (!count_samples(sum))
        die("--prior is for a profile from samples, and the inputs have none");
    struct profile prior = load_profile(path);
    profile_sort(sum);
    double known = profile_take_prior(sum, &prior);
    if (known < least_known_share)
        die("%s: it has only %.0f%% of what was sampled, so it is not of this program", path,
            100 * known);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"weight", required_argument, NULL, 'w'},
                                            {"prior", required_argument, NULL, 'p'},
                                            HELP_OPTION,
                                            {0}};
    struct input *inputs = XCNEWVEC(struct input, argc);
    size_t n_inputs = 0;
    const char *output = NULL, *prior = NULL;
    /* The leading dash keeps options and operands in the order given.  */
    for (int option; (option = next_option(argc, argv, "-ho:", options)) != -1;)
        if (option == 'o')
            output = optarg;
        else if (option == 'p')
            prior = optarg;
        else if (option == 'w')
            inputs[n_inputs].weight = positive_argument("--weight");
        else
            inputs[n_inputs++].path = optarg;
    while (optind < argc)
        inputs[n_inputs++].path = argv[optind++];
    if (!output || n_inputs == 0)
        usage_error(output ? "no database to merge" : "-o must name the output");
    if (inputs[n_inputs].weight)
        usage_error("--weight must come before the database that it applies to");

    struct profile sum = {0};
    for (size_t i = 0; i < n_inputs; i++) {
        struct profile addend = load_profile(inputs[i].path);
        profile_absorb(&sum, &addend, inputs[i].weight ? inputs[i].weight : 1);
    }
    if (prior)
        take_prior(&sum, prior);
    save_profile(&sum, output);
    profile_free(&sum);
    free(inputs);
    return EXIT_SUCCESS;
}

const struct command merge_command = {
    "merge", "-o OUT [--prior OLD] [--weight N] DB...", "Sum profiles into one canonical file",
    "  -o OUT      the file to write; it may be one of the inputs\n"
    "  --prior OLD  fill in what the inputs' samples cannot see, such as values, from an older "
    "profile\n"
    "  --weight N  multiply the counts of the next DB, and only that one, by N\n\n"
    "The same inputs in any order or grouping give the same bytes.\n",
    run};
