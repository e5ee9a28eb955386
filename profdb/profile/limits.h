/* What a database may hold (doc/reference.md).  A reader refuses more before it allocates any.  */
#ifndef ARCPROF_PROFILE_LIMITS_H
#define ARCPROF_PROFILE_LIMITS_H

enum {
    GRAPH_LIMIT = 1 << 20,   /* The blocks, and the arcs, of one function.  */
    NAME_LIMIT = 1 << 20,    /* The bytes of its assembler name.  */
    RECORD_LIMIT = 1 << 23,  /* The records of a database.  */
    COUNTER_LIMIT = 1 << 28, /* The counters, and the value sites, of one module.  */
};

#endif
