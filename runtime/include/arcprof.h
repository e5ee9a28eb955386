/* SPDX-License-Identifier: MIT-0

   What a program may say to arcprof (doc/servers.md).  None of it is needed for ordinary use, and
   all of it compiles to nothing except under generate=.  Call these without an #ifdef: a function
   must read the same in the training build and in the optimised one.

   void arcprof_reset(void);    Drop what this run has counted so far, such as its warm-up.
   void arcprof_pause(void);    Stop counting, in every thread and every loaded module.
   void arcprof_resume(void);   Count again.
   void arcprof_write(arcprof_sink *sink, void *context);
                                In a freestanding build, hand the profile's bytes to SINK.  */
#ifndef ARCPROF_H
#define ARCPROF_H

#ifdef __cplusplus
extern "C" {
#endif

typedef void arcprof_sink(const void *bytes, __SIZE_TYPE__ size, void *context);

enum arcprof_command {
    ARCPROF_RESET,
    ARCPROF_PAUSE,
    ARCPROF_RESUME
};

#ifdef __ARCPROF__
/* The plugin is loaded.  Under use= it deletes the calls of these two functions, once it has
   recognised their callers.  */
#define ARCPROF_CALL(call) call
#define ARCPROF_WRAPPER                                                                            \
    static __inline__ __attribute__((__always_inline__, __no_profile_instrument_function__))

#ifdef __ARCPROF_FREESTANDING__
#include "arcprof-module.h"
#define ARCPROF_ENTRY                                                                              \
    static __attribute__((__noipa__, __unused__, __nothrow__, __no_profile_instrument_function__))
extern void arcprof_cannot_pause(void)
    __attribute__((__error__("a freestanding build cannot pause or resume counting")));

ARCPROF_ENTRY void __arcprof_control(int command)
{
    __SIZE_TYPE__ i;
    for (i = 0; command == ARCPROF_RESET && i < ARCPROF_N_COUNTERS; i++)
        *(volatile arcprof_u64 *)&arcprof_counters[i] = 0;
}

ARCPROF_ENTRY void __arcprof_write(arcprof_sink *sink, void *context)
{
    arcprof_dump_module(sink, context);
}
#else
extern void __arcprof_control(int command) __attribute__((__nothrow__, __visibility__("hidden")));
extern void __arcprof_write(arcprof_sink *sink, void *context)
    __attribute__((__nothrow__, __error__("arcprof_write needs a freestanding build")));
#endif

#else
#define ARCPROF_CALL(call) (void)0
#define ARCPROF_WRAPPER static __inline__ __attribute__((__always_inline__))
#endif

ARCPROF_WRAPPER void arcprof_reset(void)
{
    ARCPROF_CALL(__arcprof_control(ARCPROF_RESET));
}

#ifdef __ARCPROF_FREESTANDING__
#define arcprof_pause arcprof_cannot_pause
#define arcprof_resume arcprof_cannot_pause
#else
ARCPROF_WRAPPER void arcprof_pause(void)
{
    ARCPROF_CALL(__arcprof_control(ARCPROF_PAUSE));
}

ARCPROF_WRAPPER void arcprof_resume(void)
{
    ARCPROF_CALL(__arcprof_control(ARCPROF_RESUME));
}
#endif

ARCPROF_WRAPPER void arcprof_write(arcprof_sink *sink, void *context)
{
    (void)sink;
    (void)context;
    ARCPROF_CALL(__arcprof_write(sink, context));
}

#ifdef __cplusplus
}
#endif

#endif
