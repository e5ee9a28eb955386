/* Weighted least squares on a network: the conserved flow that lies closest to given ones.  */
#ifndef ARCPROF_INFER_CIRCUIT_H
#define ARCPROF_INFER_CIRCUIT_H

#include <stdint.h>

/* Every other node must have a path to it, along wires in either direction.  */
enum {
    CIRCUIT_GROUND = 0
};

struct wire {
    uint32_t from, to;
    double target, variance; /* The variance is above zero.  */
    double flow;             /* The result, which may be negative.  */
};

struct circuit;

/* Looks only at the ends of WIRES.  Returns null if they are too entangled to solve quickly.  */
struct circuit *circuit_prepare(const struct wire *wires, uint32_t n_wires, uint32_t n_nodes);

/* Minimises the sum of (flow - target)^2 / variance.  WIRES have the ends that they had before.  */
void circuit_solve(struct circuit *circuit, struct wire *wires);

void circuit_free(struct circuit *circuit);

#endif
