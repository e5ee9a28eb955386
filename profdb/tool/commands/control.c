/* arcprof reset, pause and resume: steering the counting of running programs from outside.  */
#include "profdb/store/folder.h"
#include "profdb/store/raw.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "runtime/include/arcprof.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int control(int argc, char **argv, enum arcprof_command command)
{
    static const struct option options[] = {HELP_OPTION, {0}};
    next_option(argc, argv, "h", options);
    const char *path = take_operands(argc, argv, 1, 1)[0];

    struct folder folder;
    char *error;
    if (!folder_scan(&folder, path, &error))
        die("%s", error);
    if (command == ARCPROF_PAUSE && !folder.live)
        die("%s: no program is counting in it", path);
    for (size_t i = 0; i < folder.raw_files.count; i++) {
        struct raw raw;
        if (!raw_open(&raw, folder.raw_files.items[i], true, &error))
            die("%s", error);
        if ((command != ARCPROF_PAUSE || raw_is_live(&raw)) && !raw_command(&raw, command, &error))
            die("%s", error);
        raw_close(&raw);
    }
    for (size_t i = 0; command == ARCPROF_RESET && i < folder.estimates.count; i++)
        if (remove(folder.estimates.items[i]) != 0)
            die("%s: cannot remove: %s", folder.estimates.items[i], strerror(errno));
    folder_free(&folder);
    return EXIT_SUCCESS;
}

static int run_reset(int argc, char **argv)
{
    return control(argc, argv, ARCPROF_RESET);
}

static int run_pause(int argc, char **argv)
{
    return control(argc, argv, ARCPROF_PAUSE);
}

static int run_resume(int argc, char **argv)
{
    return control(argc, argv, ARCPROF_RESUME);
}

const struct command reset_command = {
    "reset", "DB", "Drop all that a folder has counted so far, such as a server's warm-up",
    "Running programs go on counting.  The counts of earlier runs are dropped too: to keep them,\n"
    "merge the folder into a file first.\n",
    run_reset};

const struct command pause_command = {
    "pause", "DB", "Stop the counting of the programs that are running",
    "The pause lasts until 'arcprof resume', or until they have all ended.\n", run_pause};

const struct command resume_command = {"resume", "DB", "Let paused programs count again",
                                       "What they did during the pause stays uncounted.\n",
                                       run_resume};
