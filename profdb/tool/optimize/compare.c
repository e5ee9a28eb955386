#include "profdb/tool/optimize/compare.h"

#include "profdb/tool/optimize/processes.h"
#include "profdb/tool/optimize/products.h"

#include <math.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <unistd.h>

/* Unless told, there are as many rounds as fit in this time.  */
static const double usual_seconds = 15, most_rounds = 40;

static const struct {
    const char *verb, *better, *worse;
} wordings[] = {
    [CLOCK_TIME] = {"takes", "less time", "more time"},
    [SERVER_TIME] = {"takes", "less CPU time in the server", "more CPU time in the server"},
    [PRINTED_COST] = {"costs", "less", "more"},
    [PRINTED_RATE] = {"does", "more in the same time", "less in the same time"},
};

static void print_change(const struct timing *timing, const struct change *change)
{
    const double *bytes = change->code_bytes;
    printf("\n      %11s %11s   change\nsize  %7.1f KiB %7.1f KiB  %+6.1f%%  (code)\n", PLAIN_BUILD,
           OPTIMISED_BUILD, bytes[0] / 1024, bytes[1] / 1024, 100 * (bytes[1] / bytes[0] - 1));
    enum metric metric = timing->workload->metric;
    printf(timing->workload->pattern ? "%-4s  %11.6g %11.6g  " : "%-4s  %9.3f s %9.3f s  ",
           metric_title(timing), change->values[0], change->values[1]);
    print_time_change(timing, change);
    if (change->verdict == UNKNOWN_NOISE)
        printf("\nThe noise is unknown: that takes %d rounds.\n", FEWEST_ROUNDS);
    else if (change->verdict == FASTER)
        printf("\nThe optimised build %s %.1f%% %s.\n", wordings[metric].verb,
               fabs(change->percent), wordings[metric].better);
    else if (change->verdict == SLOWER)
        printf("\nThere is no gain: the optimised build %s %.1f%% %s.  Train it on work "
               "like that which is measured.\n",
               wordings[metric].verb, fabs(change->percent), wordings[metric].worse);
    else
        puts("\nThere is no gain that stands out from the noise.");
}

/* Returns -1 if the products cannot be watched.  */
static int watch_products(const struct timing *timing)
{
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    for (size_t i = 0; i < timing->products.count; i++)
        if (inotify_add_watch(watcher, timing->products.items[i], IN_OPEN) < 0) {
            close(watcher);
            return -1;
        }
    return watcher;
}

/* Ends the watch.  */
static bool may_have_opened(int watcher)
{
    struct inotify_event event;
    bool opened = watcher < 0 || read(watcher, &event, sizeof event) > 0;
    close(watcher);
    return opened;
}

/* A first run, which also warms the caches.  If it opens no product, both sides would time the
   same.  */
static bool try_once(const struct timing *timing, double *seconds, bool *runs_products)
{
    int watcher = watch_products(timing);
    double value, start = seconds_now();
    bool ran = measure(timing->workspace, timing->workload, timing->command,
                       "trying the measured command", &value);
    *seconds = seconds_now() - start;
    *runs_products = may_have_opened(watcher);
    return ran;
}

/* The client may be of this build while the server, whose time is compared, is not.  */
static bool try_server_alone(const struct timing *timing)
{
    int watcher = watch_products(timing);
    bool ran = start_server(timing->workspace, &timing->workload->server);
    ran &= stop_server(timing->workspace, &timing->workload->server);
    if (!may_have_opened(watcher) && ran)
        fputs("arcprof: warning: the server starts with nothing that the build made.  Unless it "
              "loads that later, its CPU time is the same for both builds\n",
              stderr);
    return ran;
}

static size_t count_links(const struct workspace *workspace)
{
    struct journal journal = read_journal(workspace);
    size_t count = journal.linked.count;
    journal_free(&journal);
    return count;
}

bool compare_builds(struct timing *timing, const struct paths *products)
{
    timing->products = those_kept(timing->workspace, PLAIN_BUILD, products);
    double seconds;
    bool runs_products;
    if (!try_once(timing, &seconds, &runs_products))
        return false;
    if (!runs_products) {
        puts("\nNo gain can be measured: the command runs nothing that both builds left here.  "
             "Does it run an installed copy?  If it builds programs of its own, have --build "
             "make them.");
        timing->rounds = 0;
        return true;
    }

    if (timing->workload->metric == SERVER_TIME && !try_server_alone(timing))
        return false;

    keep_copies(timing->workspace, OPTIMISED_BUILD, &timing->products);
    size_t n_links = count_links(timing->workspace);
    if (!timing->rounds)
        timing->rounds =
            (size_t)fmin(fmax(usual_seconds / 2 / seconds, FEWEST_ROUNDS), most_rounds);
    struct change change;
    if (!time_builds(timing, PLAIN_BUILD, OPTIMISED_BUILD, &change))
        return false;
    if (count_links(timing->workspace) > n_links) {
        puts("\nNo gain can be measured: the command links programs anew each time.  Give "
             "--measure one that only runs them.");
        timing->rounds = 0;
    } else {
        print_change(timing, &change);
    }
    return true;
}
