#include "profdb/tool/optimize/choices.h"

#include "profdb/profile/profile.h"
#include "profdb/store/database.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/processes.h"
#include "profdb/tool/optimize/products.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind {
    LTO,
    REFINE,
    COLD_SIZE,
    ALLOCATOR,
    N_KINDS
};

static const char *const kind_names[N_KINDS] = {"lto", "refine", "cold=size", "allocator"};

static const struct {
    const char *name;
    const char *files[4]; /* That of its package for developers comes first.  */
} allocators[] = {
    {"mimalloc", {"libmimalloc.so", "libmimalloc.so.3", "libmimalloc.so.2"}},
    {"jemalloc", {"libjemalloc.so", "libjemalloc.so.2"}},
    {"tcmalloc", {"libtcmalloc_minimal.so", "libtcmalloc_minimal.so.4"}},
};

struct choice {
    const char *name;
    const char *option; /* For each compile and link, or null.  */
    char *library;      /* For the link of each executable, or null.  */
    bool refines;
    const char *price;
    const char *obstacle; /* Why it has no build, or null.  */
};

void request_choices(struct choices *choices, const char *list)
{
    char *copy = xstrdup(list), *rest = copy;
    unsigned kinds = 0;
    for (const char *name; (name = strtok_r(rest, ", ", &rest));) {
        unsigned kind = 0;
        while (kind < N_KINDS && strcasecmp(name, kind_names[kind]) != 0)
            kind++;
        if (kind == N_KINDS && strcasecmp(name, "all") != 0)
            usage_error("--try does not know '%s'; it takes " CHOICE_NAMES, name);
        kinds |= kind == N_KINDS ? ~0U : 1U << kind;
    }
    if (!kinds)
        usage_error("--try takes " CHOICE_NAMES);
    choices->requested |= kinds;
    free(copy);
}

static void add(struct choices *choices, struct choice choice)
{
    choices->items = XRESIZEVEC(struct choice, choices->items, choices->count + 1);
    choices->items[choices->count++] = choice;
}

/* The first of FILES that the driver finds, as an option of the link; or null.  */
static char *find_allocator(const char *driver, const char *const *files)
{
    char *compiler = quoted(driver), *option = NULL;
    for (; *files && !option; files++) {
        char *question = concat("-print-file-name=", *files, NULL);
        char *path = ask_compiler(compiler, question);
        /* A C++ program may name none of its functions.  */
        if (strchr(path, '/'))
            option = concat("-Wl,--push-state,--no-as-needed,-l:", *files, ",--pop-state", NULL);
        free(path);
        free(question);
    }
    free(compiler);
    return option;
}

static void add_allocators(struct choices *choices, const char *driver)
{
    size_t before = choices->count;
    for (size_t i = 0; driver && i < ARRAY_SIZE(allocators); i++) {
        char *library = find_allocator(driver, allocators[i].files);
        if (library)
            add(choices,
                (struct choice){allocators[i].name, .library = library,
                                .price = "It is a new dependency, and may take more memory."});
    }
    if (choices->count == before)
        add(choices,
            (struct choice){
                kind_names[ALLOCATOR],
                .obstacle = driver
                                ? "none of mimalloc, jemalloc and tcmalloc is installed"
                                : "the build links no executable, and only that can choose one"});
}

void list_choices(struct choices *choices, const struct job *job)
{
    static const char *const had = "the build has it already";
    struct journal journal = read_journal(&job->workspace);
    if (choices->requested & 1U << LTO)
        add(choices, (struct choice){kind_names[LTO], "-flto=auto",
                                     .price = "Each link then takes as long as a whole build.",
                                     .obstacle = journal.has_lto ? had : NULL});
    if (choices->requested & 1U << REFINE)
        add(choices, (struct choice){
                         kind_names[REFINE], .refines = true,
                         .price = "It takes a second training, whose counts do not outlast edits.",
                         .obstacle = job->refines ? had : NULL});
    if (choices->requested & 1U << COLD_SIZE)
        add(choices, (struct choice){
                         kind_names[COLD_SIZE], PLUGIN_ARGUMENT "cold=size",
                         .price = "Code that training did not run can be several times slower."});
    if (choices->requested & 1U << ALLOCATOR)
        add_allocators(choices, journal.linker);
    journal_free(&journal);
}

/* Late counts fit only the code that they were taken from, so each choice has its own round.  */
static bool refine(struct job *job, const char *refined)
{
    char *counts = concat(refined, ".counts", NULL), *error = NULL;
    bool ran = run_build(job, "building for the refining round", counts, job->profile) &&
               run_trainings(job);
    struct profile profile = {0};
    if (ran && !(database_load(counts, &profile, &error) &&
                 database_load(job->profile, &profile, &error))) {
        fprintf(stderr, "arcprof: %s\n", error);
        ran = false;
    }
    if (ran)
        save_profile(&profile, refined);
    profile_free(&profile);
    free(error);
    free(counts);
    return ran;
}

static bool build_choice(const struct choice *choice, struct job *job)
{
    bool refines = choice->refines || job->refines;
    char *refined = concat(job->workspace.folder, "/", choice->name, ".profdb", NULL);
    choose_options(choice->option, choice->library);
    job->choice = choice->name;
    bool built = (!refines || refine(job, refined)) &&
                 run_build(job, "building", NULL, refines ? refined : job->profile);
    job->choice = NULL;
    if (built) {
        struct journal journal = read_journal(&job->workspace);
        struct paths products = find_products(&job->workspace, &journal.linked);
        keep_copies(&job->workspace, choice->name, &products);
        paths_free(&products);
        journal_free(&journal);
    }
    choose_options(NULL, NULL);
    free(refined);
    return built;
}

void build_choices(struct choices *choices, struct job *job)
{
    for (size_t i = 0; i < choices->count; i++) {
        struct choice *choice = &choices->items[i];
        if (choice->obstacle)
            continue;
        job->interim = "a build for --try";
        if (!build_choice(choice, job))
            choice->obstacle = "the build or the training fails with it, as shown above";
        if (interruption())
            abandon(job);
    }
}

static void print_adoption(const struct choice *choice)
{
    if (choice->refines)
        puts("  To adopt it, add to this command: --refine");
    else if (choice->library)
        printf("  To adopt it, start the link of each executable with: %s\n", choice->library);
    else
        printf("  To adopt it, add to each compile and link: %s\n", choice->option);
    printf("  %s\n", choice->price);
}

static void compare_choice(const struct choice *choice, const struct timing *timing)
{
    static const char *const verdicts[] = {[UNKNOWN_NOISE] = "too few rounds to tell",
                                           [FASTER] = "faster",
                                           [WITHIN_NOISE] = "within the noise",
                                           [SLOWER] = "slower"};
    struct paths kept = those_kept(timing->workspace, choice->name, &timing->products);
    struct change change;
    if (choice->obstacle) {
        printf("\n%s: not tried: %s\n", choice->name, choice->obstacle);
    } else if (kept.count < timing->products.count) {
        printf("\n%s: not tried: its build leaves other files\n", choice->name);
    } else if (!time_builds(timing, OPTIMISED_BUILD, choice->name, &change)) {
        printf("\n%s: the measured command failed\n", choice->name);
    } else {
        printf("\n%s: %s\n  size  %+6.1f%%  (code)\n  %-4s  ", choice->name,
               verdicts[change.verdict], 100 * (change.code_bytes[1] / change.code_bytes[0] - 1),
               metric_title(timing));
        print_time_change(timing, &change);
        print_adoption(choice);
    }
    paths_free(&kept);
}

bool compare_choices(const struct choices *choices, const struct timing *timing)
{
    if (!choices->count || !timing->rounds)
        return true;
    puts("\nEach choice alone, against the optimised build:");
    for (size_t i = 0; i < choices->count && !interruption(); i++) {
        fflush(stdout);
        compare_choice(&choices->items[i], timing);
    }
    return !interruption();
}

void choices_free(struct choices *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        free(choices->items[i].library);
    free(choices->items);
}
