/* Sampling processes as they run.  */
#ifndef ARCPROF_SAMPLE_LIVE_H
#define ARCPROF_SAMPLE_LIVE_H

#include "profdb/sample/recording.h"

#include <signal.h>
#include <sys/types.h>

struct session {
    struct recording *recording;
    pid_t process;
    /* If we started the process: a byte written here lets it run its command.  Else -1.  */
    int gate;
    unsigned frequency; /* Samples a second of each thread's processor time.  */
    bool wants_bursts;
    double seconds;                  /* How long to go on; 0 for as long as the process does.  */
    volatile sig_atomic_t *is_ended; /* By a signal.  */

    bool has_status;
    int status;         /* As from waitpid.  */
    const char *method; /* For people.  */
    char *table_fault;  /* What was wrong with the first table that could not be read.  */
    splay_tree files;   /* The module of each version of a file that was met, or null.  */
    int64_t deadline;
};

/* live.c */

void session_init(struct session *session);
void session_free(struct session *session);

/* Once the sampler is ready.  */
void session_start(struct session *session);
bool session_is_over(const struct session *session);
int64_t nanoseconds_now(void);
/* Without stopping it.  Returns false unless all SIZE bytes were read.  */
bool read_memory(pid_t thread, uint64_t address, void *bytes, size_t size);
/* The number on that line of its status in /proc, or 0.  */
uint64_t status_field(pid_t thread, const char *name, int base);

/* Finds the module of REGION, if it has a table, and maps it.  BUILD_ID is null if not known.  */
void session_map(struct session *session, pid_t process, struct code_region region,
                 const char *build_id);
void session_read_mappings(struct session *session, pid_t process);

/* Every thread of PROCESS and of its descendants, and then 0.  From the heap.  */
pid_t *list_threads(pid_t process);

/* Each of these samples until the session is over.  It returns 0; or, if the system does not allow
   it, an errno, and then the process has not been let go.  */

/* perf-events.c: branch stacks if the hardware has them, else the kernel's timer.  */
int sample_by_perf_events(struct session *session);
/* ptrace.c: stopping each running thread for a moment.  */
int sample_by_ptrace(struct session *session);

#endif
