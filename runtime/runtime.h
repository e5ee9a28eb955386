/* SPDX-License-Identifier: MIT-0

   The runtime's internal interfaces.  Each module links a copy of its own, with hidden symbols.
   It keeps no descriptor open.  Once it has started, it makes a system call only for a thread that
   needs a slot beyond those that it prepared.

   One build of it serves glibc from 2.17 on, and musl.  So it calls only what they all have under
   one name.

   Partial links may bring a module several copies.  The build makes every definition weak, so that
   only the first copy is used.  The constructors and notes of the others lead to it too, so it must
   bear being started twice, and getting a request twice.  */
#ifndef ARCPROF_RUNTIME_H
#define ARCPROF_RUNTIME_H

#include "runtime/arena-format.h"

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* module.c */

void __arcprof_start(void);
/* Its header is null unless the module is counting in a file.  */
extern struct arena arcprof_arena;
/* Those of enum arcprof_unit_flags that any module had when this one started.  */
extern unsigned arcprof_process_flags;
/* Records that counts may be short.  Unless CAUSE is null, says so too.  */
void arcprof_fall_short(const char *cause);
/* The same, where the arena itself may take no more writes.  */
void arcprof_lose_arena(void);

/* threads.c: what instrumented code uses.

   A thread's *delta* leads from a counter in the module's own data to the thread's copy, plus 1.
   Instrumented code reads the word at the thread pointer plus the first word of __arcprof_page.
   If that is even, it is no delta, and the code asks for one.  */

uintptr_t __arcprof_find_delta(void);
/* The same, if it takes no call of libc; else 0.  */
uintptr_t arcprof_known_delta(void);
/* The program is about to make that system call; -1 stands for libc's clone.  */
void __arcprof_before_call(long number, uintptr_t argument);
/* Before the arena is opened, and after.  */
void arcprof_threads_prepare(void);
void arcprof_threads_start(intptr_t delta_offset);
void arcprof_threads_stop(void);
/* Moves what was counted in the module's own data to this thread's slot.  */
void arcprof_collect_own_counts(void);
/* Tells this thread from any other, in any process.  */
uint64_t arcprof_thread_identity(void);
/* False if this thread holds none.  Calls nothing of libc.  */
bool arcprof_own_slot(uint64_t *slot);

/* static-tls.c */

/* From the thread pointer to a word of this module's, if that is the same in all threads; or 0.  */
intptr_t arcprof_delta_offset(bool is_surely_static, bool came_with_program);

/* arena.c */

struct arena_request {
    const char *folder;
    uint64_t flags;  /* Of the header.  */
    bool exclusive;  /* No other run may be using it.  */
    bool maps_whole; /* No slot may need a system call to be mapped later.  */
};

/* Sets arcprof_arena, making the file if need be.  Returns 0, or the errno of the failure.  */
int arcprof_arena_open(const struct arena_request *request);

/* views.c: the parts of the arena's file that are mapped.  */

/* From the state on, with that many slots.  PATH and HEADER must last.  Returns 0 or an errno.  */
int arcprof_views_open(int fd, const char *path, struct arcprof_raw_header *header,
                       uint64_t n_slots);
void arcprof_views_close(void);
/* Null if SLOT is not mapped.  Calls nothing of libc.  */
uint64_t *arcprof_view(uint64_t slot);
bool arcprof_view_map(uint64_t slot);
bool arcprof_views_hold(uintptr_t address);
void arcprof_views_flush(void);
/* Gives the command a view of every slot that was ever used.  */
bool arcprof_views_command(enum arcprof_command command);
/* Makes sure that the disk has room for these bytes, so that writing them raises no SIGBUS.  */
bool arcprof_back(void *start, uint64_t size);
/* Null on failure.  */
void *arcprof_map_zeros(size_t size);

/* disks.c: file systems on which a write to a mapping can fail, whatever was reserved.  */

/* For a file that is still empty.  */
void arcprof_disk_prepare(int fd);
void arcprof_disk_examine(int fd);
bool arcprof_disk_is_fragile(void);
/* Catches SIGBUS, if the disk needs that and nothing else does it.  */
void arcprof_disk_guard(void);
void arcprof_disk_unguard(void);
/* Whether ADDRESS, at which a write failed, is this module's, and can now be written.  */
bool arcprof_disk_mend(uintptr_t address);
/* So that another host can read the counts.  */
void arcprof_disk_flush(void);

/* folder.c */

/* The database's path, with ARCPROF_DB expanded.  Returns 0 or an errno.  */
int arcprof_folder_name(char *folder, size_t size);
/* What a relative ARCPROF_DB starts from; null until this module has read one.  */
const char *arcprof_first_directory(void);
int arcprof_folder_make(char *folder);
void arcprof_folder_note_run(const char *folder);
void arcprof_folder_note_shortfall(const char *folder);
/* So that that will need no room on the disk.  */
void arcprof_folder_prepare_shortfall(const char *folder);
/* The variable's value as a number: 0 if it is unset, and UINT64_MAX if it is no number.  */
uint64_t arcprof_setting(const char *name);

/* slots.c */

/* ARCPROF_RAW_MUSL, or 0.  */
uint64_t arcprof_lock_kind(void);
int arcprof_lock_make(pthread_mutex_t *mutex);
/* Whether the thread with that identity holds SLOT.  Calls nothing of libc.  */
bool arcprof_slot_is_of(uint64_t slot, uint64_t identity);
bool arcprof_slot_find(uint64_t identity, uint64_t *slot);
/* Takes a slot for this thread, and maps it.  Returns 0, ENOSPC, ENOMEM or EUSERS.  */
int arcprof_slot_claim(uint64_t *slot);
/* Whether that has been done for SLOT since this mapping was made.  Calls nothing of libc.  */
bool arcprof_slot_was_claimed(uint64_t slot);
/* A mapped one, for a thread that can hold none.  */
uint64_t arcprof_slot_to_share(void);
/* Returns whether no other thread of this process has locked one through this mapping.  */
bool arcprof_slot_release(void);
/* How many slots other threads hold.  */
uint64_t arcprof_slots_of_others(void);
/* In the child of a fork.  */
void arcprof_slots_forget(void);

/* values.c */

/* Captures a value of SITE.  Returns how many of its executions to skip before the next.  */
uint64_t __arcprof_capture_value(const char *site, uint64_t value);
/* The bytes of the process's own memory that a thread needs.  */
size_t arcprof_values_size(void);
/* Captures are dropped before the first of these, and after the second.  */
void arcprof_values_open(void);
void arcprof_values_close(void);
/* Starts afresh, if SLOT has a new holder.  */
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
int arcprof_block_trace_open(const char *folder, uint64_t start_number);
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
    REQUEST_STATUS = -1,         /* Answered with enum module_status.  */
    REQUEST_DIRECTORIES = -2,    /* Answered with arcprof_directories.  */
    REQUEST_FLAGS = -3,          /* Answered with enum arcprof_unit_flags.  */
    REQUEST_GUARD = -4,          /* For arcprof_disk_guard.  */
    REQUEST_MEND = -5,           /* Answered with arcprof_disk_mend.  */
    REQUEST_FIRST_DIRECTORY = -6 /* Answered with arcprof_first_directory.  */
};

enum module_status {
    STATUS_PAUSED = 2,
    STATUS_COMPLAINED = 4
};

/* How this module answers a request (module.c).  */
uintptr_t arcprof_serve(int request, uintptr_t argument);
/* Sends REQUEST to every loaded module, this one too, and returns the union of the answers.  */
uintptr_t arcprof_broadcast(int request, uintptr_t argument);

/* The loaded segment that holds an address of this module's.  */
struct segment {
    uintptr_t start, end;
    bool is_in_library;
    /* Whether this thread has the module's TLS.  Until code has used that, glibc gives it only
       to modules that came with the program; and musl, which unloads none, to all.  */
    bool has_tls;
};

struct segment arcprof_segment_of(const void *address);

#pragma GCC visibility pop

#endif
