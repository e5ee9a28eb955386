/* The two builds take turns, so that a slow minute slows both.  The estimate is the median of the
   rounds' ratios, and its interval is that of the sign test, which assumes nothing of the noise. */
#include "profdb/tool/optimize/timing.h"

#include "profdb/base/compare.h"
#include "profdb/tool/optimize/processes.h"
#include "profdb/tool/optimize/products.h"

#include <libiberty.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const double confidence = 0.95;
/* The placing of a file in memory alone can do this much.  */
static const double least_change_percent = 1;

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

static void estimate(double *const times[2], size_t count, bool is_rate, struct change *change)
{
    double *percents = XNEWVEC(double, count);
    for (size_t i = 0; i < count; i++)
        percents[i] = 100 * (times[1][i] / times[0][i] - 1);
    change->percent = sort_for_median(percents, count);
    for (int side = 0; side < 2; side++)
        change->values[side] = sort_for_median(times[side], count);
    if (count >= FEWEST_ROUNDS) {
        size_t outside = outside_interval(count);
        change->least_percent = percents[outside];
        change->most_percent = percents[count - 1 - outside];
        change->verdict = change->most_percent < -least_change_percent ? (is_rate ? SLOWER : FASTER)
                          : change->least_percent > least_change_percent
                              ? (is_rate ? FASTER : SLOWER)
                              : WITHIN_NOISE;
    }
    free(percents);
}

static bool take_turns(const struct timing *timing, const char *const builds[2],
                       double *const times[2])
{
    bool ran = true, is_live = isatty(STDERR_FILENO);
    /* Each round starts with the build that ended the last.  */
    for (size_t turn = 0; ran && turn < 2 * timing->rounds; turn++) {
        size_t side = (turn + 1) / 2 % 2;
        if (is_live)
            fprintf(stderr, "\r\033[Kround %zu of %zu", turn / 2 + 1, timing->rounds);
        restore_copies(timing->workspace, builds[side], &timing->products);
        ran = measure(timing->workspace, timing->workload, timing->command, NULL,
                      &times[side][turn / 2]);
        if (!ran && !interruption())
            fprintf(stderr, "arcprof: that was with the %s build\n", builds[side]);
    }
    fputs(is_live ? "\r\033[K" : "", stderr);
    restore_copies(timing->workspace, OPTIMISED_BUILD, &timing->products);
    return ran;
}

bool time_builds(const struct timing *timing, const char *from, const char *to,
                 struct change *change)
{
    double *times[] = {XNEWVEC(double, timing->rounds), XNEWVEC(double, timing->rounds)};
    *change =
        (struct change){.code_bytes = {kept_code_bytes(timing->workspace, from, &timing->products),
                                       kept_code_bytes(timing->workspace, to, &timing->products)}};
    bool ran = take_turns(timing, (const char *[]){from, to}, times);
    if (ran)
        estimate(times, timing->rounds, timing->workload->metric == PRINTED_RATE, change);
    free(times[0]);
    free(times[1]);
    return ran;
}

const char *metric_title(const struct timing *timing)
{
    static const char *const titles[] = {[CLOCK_TIME] = "time",
                                         [SERVER_TIME] = "CPU",
                                         [PRINTED_COST] = "cost",
                                         [PRINTED_RATE] = "rate"};
    return titles[timing->workload->metric];
}

void print_time_change(const struct timing *timing, const struct change *change)
{
    printf("%+6.1f%%", change->percent);
    if (change->verdict != UNKNOWN_NOISE)
        printf("  (noise: %.0f%% sure of %+.1f%% to %+.1f%%, from %zu rounds)", 100 * confidence,
               change->least_percent, change->most_percent, timing->rounds);
    putchar('\n');
}
