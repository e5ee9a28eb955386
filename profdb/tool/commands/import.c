/* arcprof import: profiles that perf recorded.  */
#include "profdb/sample/binary.h"
#include "profdb/sample/module.h"
#include "profdb/sample/perf-text.h"
#include "profdb/sample/recording.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/estimates.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct pex_obj *start_perf(const char *const *words, const char *complaints)
{
    struct pex_obj *perf = pex_init(PEX_USE_PIPES, "arcprof", NULL);
    int cause = 0;
    if (pex_run(perf, PEX_SEARCH, "perf", (char *const *)words, NULL, complaints, &cause))
        die("cannot run perf: %s; install it (linux-perf), or import the output of 'perf script "
            "--show-mmap-events'",
            strerror(cause));
    return perf;
}

static bool finish_perf(struct pex_obj *perf)
{
    int status = 1;
    pex_get_status(perf, 1, &status);
    pex_free(perf);
    return status == 0;
}

/* perf refuses a field that the recording lacks, and leaves out a stack that is not there.  */
static bool read_through_perf(struct perf_text *text, const char *fields, const char *complaints)
{
    /* The dot keeps a name such as "-" a file's.  */
    char *path = concat(*text->name == '/' ? "" : "./", text->name, NULL), *error;
    struct pex_obj *perf = start_perf(
        (const char *[]){"perf", "buildid-list", "--force", "-i", path, NULL}, "/dev/null");
    perf_text_read_build_ids(text, pex_read_output(perf, 0));
    finish_perf(perf);
    /* Symbols are slow to find, but without build IDs they show best whose samples these are.  */
    bool has_ids = true;
    for (const struct module *module = text->recording->modules; module; module = module->next)
        has_ids &= module->is_listed;
    char *all_fields = concat(fields, has_ids ? "" : ",sym,symoff,dso", NULL);
    perf = start_perf((const char *[]){"perf", "script", "--force", "-i", path, "-F", all_fields,
                                       "--header", "--hide-call-graph", "--show-mmap-events",
                                       "--show-task-events", NULL},
                      complaints);
    if (!perf_text_read(text, pex_read_output(perf, 0), &error))
        die("%s", error);
    free(all_fields);
    free(path);
    return finish_perf(perf);
}

static void read_input(struct perf_text *text)
{
    bool is_standard = strcmp(text->name, "-") == 0;
    FILE *input = is_standard ? stdin : fopen(text->name, "re");
    if (!input)
        die("%s: cannot open: %s", text->name, strerror(errno));
    char magic[sizeof PERF_DATA_MAGIC] = "", *error;
    /* This fails on a pipe, and takes nothing from it.  */
    if (pread(fileno(input), magic, sizeof magic - 1, 0) > 0 && !is_standard &&
        strcmp(magic, PERF_DATA_MAGIC) == 0) {
        if (!read_through_perf(text, "pid,period,event,ip,brstack", "/dev/null") &&
            (text->recording->samples || !read_through_perf(text, "pid,event,ip,brstack", NULL)))
            die("%s: 'perf script' cannot read it whole; run that to see why, as it may be cut "
                "short",
                text->name);
    } else if (!perf_text_read(text, input, &error)) {
        die("%s", error);
    }
    fclose(input);
}

static const char *advise(const struct perf_text *text)
{
    if (text->unread_lines > text->recording->samples)
        return "name a perf.data file, or give the output of 'perf script'";
    if (!text->recording->samples)
        return "record the program while it is busy, for some seconds";
    if (2 * text->nameless_frames > text->recording->samples)
        return "its call chains do not name their files; print them with the field dso, or leave "
               "them out with -G";
    for (const struct module *module = text->recording->modules; module; module = module->next)
        if (!text->has_mappings && module->binary.is_relocated && !module->signs.symbols)
            return "the text does not say where the binary was loaded; make it with 'perf script "
                   "--show-mmap-events'";
    return "name the binary that was running, under the name that it had, with --binary";
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"binary", required_argument, NULL, 'b'},
                                            HELP_OPTION,
                                            {0}};
    struct recording recording;
    recording_init(&recording);
    const char *output = NULL;
    for (int option; (option = next_option(argc, argv, "ho:", options)) != -1;)
        if (option == 'o')
            output = optarg;
        else
            add_binary(&recording, optarg, BINARY_SYMBOLS);
    const char *path = take_operands(argc, argv, 1, 1)[0];
    if (!recording.modules)
        usage_error("--binary must name the program that was sampled");
    check_output(output);

    struct perf_text text;
    perf_text_init(&text, &recording, path);
    read_input(&text);
    if (!recording.samples && text.other_events > text.unread_lines)
        die("%s: its event, %s, is not known to measure execution; record cpu-clock, cycles, "
            "instructions or branches",
            path, text.other_event);
    if (!recording.samples)
        die("%s: it has no samples; %s", path, advise(&text));
    if (text.unread_lines)
        fprintf(stderr, "arcprof: %s: skipped %" PRIu64 " lines that are not perf's\n", path,
                text.unread_lines);
    if (text.other_events)
        fprintf(stderr,
                "arcprof: %s: skipped %" PRIu64
                " samples of events that are not known to measure execution, such as %s\n",
                path, text.other_events, text.other_event);
    if (text.unnamed_events)
        fprintf(stderr, "arcprof: %s: it does not name its event, which is taken to be time\n",
                path);
    save_estimates(&recording, output, path, advise(&text));
    if (2 * recording.foreign > recording.samples)
        fputs("arcprof: most samples were not used; name each library that has a block table with "
              "--binary\n",
              stderr);
    perf_text_free(&text);
    recording_free(&recording);
    return EXIT_SUCCESS;
}

const struct command import_command = {
    "import", "-o DB --binary BINARY FILE", "Add a recording of perf's to a profile",
    "  -o DB            the database to add to; a new one is a single file\n"
    "  --binary BINARY  a program or library that was sampled, built with a block table; or the\n"
    "                   file with its debugging information.  May be given several times\n"
    "  FILE             perf.data; or the output of 'perf script --show-mmap-events', with\n"
    "                   '-F +brstack' if it has branch stacks; or - for such text on standard "
    "input\n",
    run};
