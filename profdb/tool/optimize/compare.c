/* The two builds take turns, so that a slow minute slows both.  The estimate is the median of the
   rounds' ratios, and its interval is that of the sign test, which assumes nothing of the noise. */
#include "profdb/tool/optimize/compare.h"

#include "profdb/base/compare.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/optimize/products.h"

#include <libiberty.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

/* Unless told, there are as many rounds as fit in this time.  Fewer than six give no interval.  */
static const double usual_seconds = 15;
enum {
    FEWEST_ROUNDS = 6,
    MOST_ROUNDS = 40
};
static const double confidence = 0.95;
/* The placing of a file in memory alone can do this much.  */
static const double least_change = 0.01;

static const char *const builds[] = {PLAIN_BUILD, OPTIMISED_BUILD};

static int by_value(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

static double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

/* How many of the sorted values lie outside the interval, at each end.  */
static size_t outside_interval(size_t count)
{
    double n = (double)count, tail = 0;
    for (size_t k = 0;; k++) {
        tail += exp(lgamma(n + 1) - lgamma((double)k + 1) - lgamma(n - (double)k + 1) - n * M_LN2);
        if (tail > (1 - confidence) / 2)
            return k - 1;
    }
}

static void print_times(double *const times[2], size_t count)
{
    double *ratios = XNEWVEC(double, count);
    for (size_t i = 0; i < count; i++)
        ratios[i] = times[1][i] / times[0][i];
    double change = sort_for_median(ratios, count) - 1;
    printf("time  %9.3f s %9.3f s  %+6.1f%%", sort_for_median(times[0], count),
           sort_for_median(times[1], count), 100 * change);
    if (count < FEWEST_ROUNDS) {
        printf("\n\nThe noise is unknown: that takes %d rounds.\n", FEWEST_ROUNDS);
    } else {
        size_t outside = outside_interval(count);
        double low = ratios[outside] - 1, high = ratios[count - 1 - outside] - 1;
        printf("  (noise: %.0f%% sure of %+.1f%% to %+.1f%%, from %zu rounds)\n\n",
               100 * confidence, 100 * low, 100 * high, count);
        if (high < -least_change)
            printf("The optimised build takes %.1f%% less time.\n", -100 * change);
        else if (low > least_change)
            printf(
                "There is no gain: the optimised build takes %.1f%% more time.  Train it on work "
                "like that which is measured.\n",
                100 * change);
        else
            puts("There is no gain that stands out from the noise.");
    }
    free(ratios);
}

static void print_sizes(const struct workspace *workspace, const struct paths *products)
{
    struct binaries binaries[2] = {0};
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < products->count; i++) {
            char *copy = kept_copy(workspace, builds[side], products->items[i]);
            binaries_read(&binaries[side], copy);
            free(copy);
        }
    double before = (double)binaries[0].code_bytes, after = (double)binaries[1].code_bytes;
    printf("\n      %11s %11s   change\nsize  %7.1f KiB %7.1f KiB  %+6.1f%%  (code)\n", builds[0],
           builds[1], before / 1024, after / 1024, 100 * (after / before - 1));
    binaries_free(&binaries[0]);
    binaries_free(&binaries[1]);
}

/* A first run, which also warms the caches.  If it opens no product, both sides would time the
   same.  */
static bool try_once(const struct workspace *workspace, const struct paths *products,
                     const char *command, double *seconds, bool *runs_products)
{
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    bool is_watched = true;
    for (size_t i = 0; i < products->count; i++)
        is_watched &= inotify_add_watch(watcher, products->items[i], IN_OPEN) >= 0;
    bool ran = run_command(workspace, command, "trying the measured command", seconds);
    struct inotify_event event;
    *runs_products = !is_watched || read(watcher, &event, sizeof event) > 0;
    close(watcher);
    return ran;
}

static bool take_turns(const struct workspace *workspace, const struct paths *products,
                       const char *command, double *const times[2], size_t rounds)
{
    bool ran = true, is_live = isatty(STDERR_FILENO);
    /* Each round starts with the build that ended the last.  */
    for (size_t turn = 0; ran && turn < 2 * rounds; turn++) {
        size_t side = (turn + 1) / 2 % 2;
        if (is_live)
            fprintf(stderr, "\r\033[Kround %zu of %zu", turn / 2 + 1, rounds);
        restore_copies(workspace, builds[side], products);
        ran = run_command(workspace, command, NULL, &times[side][turn / 2]);
        if (!ran && !interruption())
            fprintf(stderr, "arcprof: that was with the %s build\n", builds[side]);
    }
    fputs(is_live ? "\r\033[K" : "", stderr);
    restore_copies(workspace, builds[1], products);
    return ran;
}

static size_t count_links(const struct workspace *workspace)
{
    struct journal journal = read_journal(workspace);
    size_t count = journal.linked.count;
    paths_free(&journal.linked);
    return count;
}

bool compare_builds(const struct workspace *workspace, const struct paths *products,
                    const char *command, uint64_t rounds)
{
    struct paths both = {0};
    for (size_t i = 0; i < products->count; i++) {
        char *copy = kept_copy(workspace, builds[0], products->items[i]);
        if (access(copy, F_OK) == 0)
            paths_add(&both, xstrdup(products->items[i]));
        free(copy);
    }

    double seconds;
    bool runs_products, ran = try_once(workspace, &both, command, &seconds, &runs_products);
    if (ran && !runs_products) {
        puts("\nNo gain can be measured: the command runs nothing that both builds left here.  "
             "Does it run an installed copy?");
    } else if (ran) {
        keep_copies(workspace, OPTIMISED_BUILD, &both);
        size_t n_links = count_links(workspace);
        if (!rounds)
            rounds = (uint64_t)fmin(fmax(usual_seconds / 2 / seconds, FEWEST_ROUNDS), MOST_ROUNDS);
        double *times[] = {XNEWVEC(double, rounds), XNEWVEC(double, rounds)};
        ran = take_turns(workspace, &both, command, times, rounds);
        if (ran && count_links(workspace) > n_links) {
            puts("\nNo gain can be measured: the command links programs anew each time.  Give "
                 "--measure one that only runs them.");
        } else if (ran) {
            print_sizes(workspace, &both);
            print_times(times, rounds);
        }
        free(times[0]);
        free(times[1]);
    }
    paths_free(&both);
    return ran;
}
