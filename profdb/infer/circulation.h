/* Minimum-cost circulation, where each edge pays for straying from a target.  */
#ifndef ARCPROF_INFER_CIRCULATION_H
#define ARCPROF_INFER_CIRCULATION_H

#include <stdint.h>

/* The node where all flow begins and ends.  Every other node must have a path to it.  */
enum {
    CIRCULATION_GROUND = 0
};

struct circulation_edge {
    uint32_t from, to;
    uint64_t target;
    /* The cost of each unit above the target, at least 1, and of each unit below it.  The sum
       along any path must be under 2^59.  */
    int64_t raise_cost, lower_cost;
    /* Each unit below the floor, which is at most the target, costs this instead.  */
    uint64_t floor;
    int64_t floor_cost;
    uint64_t flow; /* The result.  */
};

/* Sets each edge's flow so that as much enters each node as leaves it, and so that every edge
   with flow can be reached from the ground along such edges.  */
void circulation_solve(struct circulation_edge *edges, uint32_t n_edges, uint32_t n_nodes);

#endif
