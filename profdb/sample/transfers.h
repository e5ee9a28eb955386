/* Hiding a stop under ptrace from the system call that it broke into.  */
#ifndef ARCPROF_SAMPLE_TRANSFERS_H
#define ARCPROF_SAMPLE_TRANSFERS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The rest of a read or write that a stop cut short.  */
struct transfer;

/* Of a stopped thread; UINT64_MAX if it is in a system call.  Returns false if it is gone.  */
bool read_program_counter(pid_t thread, uint64_t *address);

/* At a stop that the program would not have had.  A call that failed for it will start again.  If
   it returns a transfer, go on with PTRACE_SYSCALL.  So too while *DEADLINE is not 0: it is when
   the call that was restarted times out, as by nanoseconds_now.  */
struct transfer *mend_system_call(pid_t thread, int64_t *deadline);

/* At a stop of PTRACE_SYSCALL: whether the call has ended, other than by a signal.  */
bool has_call_ended(pid_t thread);

/* At the stop that ends the transfer's call, or at any that must interrupt it.  The thread then has
   the result of its own call, and TRANSFER is freed.  Returns the next, if there is more to do.  */
struct transfer *finish_transfer(pid_t thread, struct transfer *transfer, bool has_run);

#endif
