/* SPDX-License-Identifier: MIT-0

   The runtime's internal interfaces.  Each module links a copy of its own, with hidden symbols.
   It never calls malloc, installs no signal handler and keeps no descriptor open.

   Partial links may bring a module several copies.  The build makes every definition weak, so that
   only the first copy is used.  The constructors and notes of the others lead to it too, so it must
   bear being started twice, and getting a request twice.  */
#ifndef ARCPROF_RUNTIME_H
#define ARCPROF_RUNTIME_H

#include "runtime/arena-format.h"

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* module.c: what instrumented code uses.  */

/* From a counter in the module's own data to this thread's copy; 0 until it has attached.  */
extern _Thread_local uintptr_t __arcprof_delta __attribute__((tls_model("initial-exec")));
void __arcprof_attach(void);
void __arcprof_start(void);

/* arena.c */

/* Maps the module's arena in FOLDER, making the file if need be.  If EXCLUSIVE, it is one that no
   other run is using.  Returns 0, or the errno of the failure.  */
int arcprof_arena_open(struct arena *arena, const char *folder, uint64_t flags, bool exclusive);

/* folder.c */

/* The database's path, with ARCPROF_DB expanded.  Returns 0 or an errno.  */
int arcprof_folder_name(char *folder, size_t size);
int arcprof_folder_make(char *folder);
void arcprof_folder_note_run(const char *folder);
void arcprof_folder_note_shortfall(const char *folder);

/* slots.c */

/* Takes a slot for this thread.  Returns 0; or ENOSPC or EUSERS, and then one to share.  */
int arcprof_slot_claim(const struct arena *arena, uint64_t *slot);
void arcprof_slot_release(const struct arena *arena);
/* How many slots other threads hold.  */
uint64_t arcprof_slots_of_others(const struct arena *arena);
/* Makes sure that the disk has room for these areas, so that writing them raises no SIGBUS.  */
bool arcprof_areas_back(const struct arena *arena, uint64_t first, uint64_t count);

/* values.c */

/* Captures a value of SITE.  Returns how many of its executions to skip before the next.  */
uint64_t __arcprof_capture_value(const char *site, uint64_t value);
/* Captures are dropped before the first of these, and after the second.  */
void arcprof_values_open(const struct arena *arena);
void arcprof_values_close(void);
/* Starts afresh for the thread that has just taken SLOT.  */
void arcprof_values_attach(uint64_t slot);

/* probes.c */

/* The plugin lays one out for each block.  Counters are numbered within their unit.  */
struct ways {
    uint32_t block_counter, n_arcs;
    struct {
        uint32_t source, counter;
    } arcs[]; /* Those that lead to the block, by ascending source.  */
};

void __arcprof_probe(uint64_t *counters, const struct ways *ways, uint32_t previous);
/* Starts a trace if ARCPROF_TRACE asks for one.  Returns 0 or an errno: EDOM for a bad size.  */
int arcprof_block_trace_open(const struct arena *arena, const char *folder, uint64_t start_number);
void arcprof_block_trace_close(void);

/* identities.c */

/* Lists this module's functions, beside those of the process in DIRECTORIES, which may be null.  */
struct directory;
void arcprof_directory_open(struct directory *directories);
void arcprof_directory_close(void);
struct directory *arcprof_directories(void);
/* Returns 0 if no module lists the function.  */
uint64_t arcprof_identity_of(uintptr_t address);

/* peers.c */

/* Any other request is an enum arcprof_command.  */
enum module_request {
    REQUEST_STATUS = -1,     /* Answered with enum module_status.  */
    REQUEST_DIRECTORIES = -2 /* Answered with arcprof_directories.  */
};

enum module_status {
    STATUS_CONTROLS = 1,
    STATUS_PAUSED = 2,
    STATUS_COMPLAINED = 4
};

/* How this module answers a request (module.c).  */
uintptr_t arcprof_serve(int request);
/* Sends REQUEST to every loaded module, this one too, and returns the union of the answers.  */
uintptr_t arcprof_broadcast(int request);
bool arcprof_in_library(void);

/* The processor's own file.  */

bool arcprof_set_segment_base(uintptr_t delta);

#pragma GCC visibility pop

#endif
