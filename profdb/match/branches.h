/* The probabilities of a new version's branches.  Part of stale matching.  */
#ifndef ARCPROF_MATCH_BRANCHES_H
#define ARCPROF_MATCH_BRANCHES_H

#include "profdb/graph/loops.h"
#include "profdb/match/pairing.h"

enum branch_verdict {
    BRANCH_KEPT,      /* Each arc is an old one, and each old one is there.  */
    BRANCH_AMENDED,   /* The old probabilities, but with arcs added or dropped.  */
    BRANCH_UNTRAINED, /* The old branch never ran: estimates, should it run now.  */
    BRANCH_BLENDED,   /* A constant in the test has changed.  */
    BRANCH_DOUBTFUL,  /* Another test chooses between the same code: estimates.  */
    BRANCH_NEW        /* No old branch corresponds: estimates.  */
};

struct arc_odds {
    double probability;
    /* The share of its source's flow that used to go to the code where the arc now leads.  Where
       the two differ, the old counts of that code are out of date.  */
    double former;
    uint32_t old_arc; /* Whose probability it inherits, or GRAPH_NONE.  */
    bool estimated;   /* Whether an estimate went into the probability.  */
};

struct branches {
    enum branch_verdict *verdicts; /* For each block of the current version.  */
    struct arc_odds *odds;         /* For each of its arcs.  */
};

void branches_decide(struct branches *branches, struct pairing *pairing,
                     const struct loop_nest *nest, const double *estimates);
void branches_free(struct branches *branches);

#endif
