/* Whether a function means the same when it is compiled for a newer processor.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_PROCESSORS_H
#define ARCPROF_PLUGIN_LEGALITY_PROCESSORS_H

/* For the current function, with its inlining done.  */
const char *obstacle_to_wider_vectors();

#endif
