/* To the kernel a stop is a signal.  It makes some calls fail with EINTR, such as epoll_wait, and
   makes a blocking write return as soon as it has written anything.  No thread can be stopped
   without the risk that it has just made such a call.  So the first kind is restarted; and for the
   second the thread makes the same call again for what is left, and is then given the sum.  */
#include "profdb/sample/transfers.h"

#include "profdb/sample/live.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __x86_64__

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    RESTART_UNLESS_HANDLED = 514, /* The kernel's own code.  */
    /* Older headers lack these three.  */
    PIDFD_OPEN = 434,
    PIDFD_GETFD = 438,
    EPOLL_PWAIT2 = 441,
    LONG_MODE = 0x33,
    SYSCALL_SIZE = 2,
    RED_ZONE = 128,
    MEMORY_DEVICES = 1, /* The major number of /dev/zero and /dev/urandom.  */
    GREATEST_TRANSFER = 0x7ffff000
};

struct transfer {
    struct user_regs_struct original; /* With the bytes so far as its result.  */
    uint64_t size;
};

/* What a call of writev or sendmsg needs, to take one buffer.  */
struct one_buffer {
    struct msghdr message;
    struct iovec buffer;
};

bool read_program_counter(pid_t thread, uint64_t *address)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &registers) != 0)
        return false;
    *address = (long)registers.orig_rax < 0 ? registers.rip : UINT64_MAX;
    return true;
}

static bool peek(pid_t thread, uint64_t address, void *bytes, size_t size)
{
    errno = 0;
    for (size_t i = 0; i < size; i += sizeof(long))
        memcpy((char *)bytes + i,
               &(long){ptrace(PTRACE_PEEKDATA, thread, (void *)(address + i), NULL)}, sizeof(long));
    return !errno;
}

static bool poke(pid_t thread, uint64_t address, const void *bytes, size_t size)
{
    errno = 0;
    for (size_t i = 0; i < size; i += sizeof(long)) {
        void *word;
        memcpy(&word, (const char *)bytes + i, sizeof word);
        ptrace(PTRACE_POKEDATA, thread, (void *)(address + i), word);
    }
    return !errno;
}

struct open_file {
    struct stat status;
    bool is_stream; /* A socket that keeps no boundaries.  */
};

static struct open_file file_of(pid_t thread, const struct user_regs_struct *call)
{
    char path[64], protocol[32] = "";
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread, (int)call->rdi);
    struct open_file file = {0};
    stat(path, &file.status);
    getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1);
    file.is_stream = strstr(protocol, "TCP") || strstr(protocol, "STREAM");
    return file;
}

/* Whether only a signal, or the other end, makes this call do less than it was asked.  */
static bool does_all_or_waits(pid_t thread, const struct user_regs_struct *call)
{
    struct open_file file = file_of(thread, call);
    mode_t mode = file.status.st_mode;
    struct msghdr message;
    switch (call->orig_rax) {
    case SYS_getrandom:
    case SYS_sendmsg:
    case SYS_sendto:
        return true;
    case SYS_sendfile:
        return !S_ISFIFO(mode);
    case SYS_write:
    case SYS_writev:
        return !S_ISREG(mode) && !S_ISBLK(mode);
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
        return S_ISCHR(mode) && major(file.status.st_rdev) == MEMORY_DEVICES &&
               minor(file.status.st_rdev) < 10;
    case SYS_recvfrom:
        return (call->r10 & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL && file.is_stream;
    case SYS_recvmsg:
        /* The kernel has overwritten the size of any room for descriptors, so they would be lost.
         */
        return (call->rdx & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL && file.is_stream &&
               peek(thread, call->rsi, &message, sizeof message) && !message.msg_control;
    default:
        return false;
    }
}

/* Points NEXT at the first buffer that is not done, and returns its size; or 0.  */
static uint64_t take_next_buffer(pid_t thread, struct user_regs_struct *next, uint64_t done)
{
    bool is_message = next->orig_rax == SYS_sendmsg || next->orig_rax == SYS_recvmsg;
    struct msghdr message = {.msg_iov = (struct iovec *)next->rsi, .msg_iovlen = next->rdx};
    struct one_buffer one = {0};
    if (is_message && !peek(thread, next->rsi, &message, sizeof message))
        return 0;
    for (size_t i = 0; i < message.msg_iovlen && done >= one.buffer.iov_len; i++) {
        done -= one.buffer.iov_len;
        if (!peek(thread, (uintptr_t)(message.msg_iov + i), &one.buffer, sizeof one.buffer))
            return 0;
    }
    if (done >= one.buffer.iov_len)
        return 0;
    uint64_t room = (next->rsp - RED_ZONE - sizeof one) / sizeof(long) * sizeof(long),
             buffer = room + offsetof(struct one_buffer, buffer);
    one = (struct one_buffer){{.msg_iov = (struct iovec *)buffer, .msg_iovlen = 1},
                              {(char *)one.buffer.iov_base + done, one.buffer.iov_len - done}};
    next->rsi = is_message || next->rax == SYS_sendmsg ? room : buffer;
    next->rdx = is_message ? next->rdx : next->rax == SYS_sendmsg ? 0 : 1;
    return poke(thread, room, &one, sizeof one) ? one.buffer.iov_len : 0;
}

static struct transfer *start_transfer(pid_t thread, const struct user_regs_struct *call)
{
    struct user_regs_struct next = *call;
    uint64_t done = call->rax, size;
    long number = (long)call->orig_rax;
    /* A call that has sent anything to a socket raises no signal, and only these can say so.  */
    next.rax = number;
    if ((number == SYS_write || number == SYS_writev) &&
        S_ISSOCK(file_of(thread, call).status.st_mode)) {
        next.rax = number == SYS_write ? SYS_sendto : SYS_sendmsg;
        next.r10 = next.r8 = next.r9 = 0;
    }
    if (number == SYS_writev || number == SYS_readv || number == SYS_sendmsg ||
        number == SYS_recvmsg) {
        size = take_next_buffer(thread, &next, done);
    } else if (number == SYS_sendfile) {
        size = next.r10 -= done;
    } else if (number == SYS_getrandom) {
        next.rdi += done;
        size = next.rsi -= done;
    } else {
        next.rsi += done;
        size = next.rdx -= done;
    }
    next.rdx |= next.rax == SYS_sendmsg ? MSG_NOSIGNAL : 0;
    next.r10 |= next.rax == SYS_sendto ? MSG_NOSIGNAL : 0;
    next.orig_rax = -1;
    next.rip -= SYSCALL_SIZE;
    if (!size || size > GREATEST_TRANSFER - done ||
        ptrace(PTRACE_SETREGS, thread, NULL, &next) != 0)
        return NULL;
    return XDUP(struct transfer, (&(struct transfer){*call, size}));
}

/* The option of a socket that limits the wait of system call NUMBER, or 0.  */
static int timeout_option(long number)
{
    switch (number) {
    case SYS_accept:
    case SYS_accept4:
    case SYS_read:
    case SYS_readv:
    case SYS_recvfrom:
    case SYS_recvmmsg:
    case SYS_recvmsg:
        return SO_RCVTIMEO;
    case SYS_sendfile:
    case SYS_sendmmsg:
    case SYS_sendmsg:
    case SYS_sendto:
    case SYS_write:
    case SYS_writev:
        return SO_SNDTIMEO;
    default:
        return 0;
    }
}

static int64_t timeout_of_socket(pid_t thread, int socket, int option)
{
    int process = (int)syscall(PIDFD_OPEN, status_field(thread, "Tgid", 10), 0),
        copy = (int)syscall(PIDFD_GETFD, process, socket, 0);
    struct timeval time = {0};
    getsockopt(copy, SOL_SOCKET, option, &time, &(socklen_t){sizeof time});
    close(copy);
    close(process);
    return timerisset(&time) && time.tv_sec < INT32_MAX
               ? time.tv_sec * 1000000000 + time.tv_usec * 1000
               : -1;
}

/* Nanoseconds, or negative if it has none.  */
static int64_t timeout_of(pid_t thread, const struct user_regs_struct *call, long *result)
{
    long number = (long)call->orig_rax;
    int option = timeout_option(number);
    *result = option || number == SYS_rt_sigtimedwait || number == SYS_semtimedop ? -EAGAIN : 0;
    if (option)
        return timeout_of_socket(thread, (int)call->rdi, option);
    if (number == SYS_epoll_wait || number == SYS_epoll_pwait)
        return (int)call->r10 * INT64_C(1000000);
    uint64_t address = number == SYS_rt_sigtimedwait                        ? call->rdx
                       : number == SYS_semtimedop || number == EPOLL_PWAIT2 ? call->r10
                       : number == SYS_io_getevents                         ? call->r8
                                                                            : 0;
    struct timespec time;
    return address && peek(thread, address, &time, sizeof time) && time.tv_sec < INT32_MAX
               ? time.tv_sec * 1000000000 + time.tv_nsec
               : -1;
}

/* Its time starts again too, so under a stream of signals it would never end.  */
static void restart(pid_t thread, struct user_regs_struct call, int64_t *deadline)
{
    long timed_out;
    int64_t timeout = timeout_of(thread, &call, &timed_out), now = nanoseconds_now();
    bool is_over = timeout >= 0 && *deadline && now >= *deadline;
    *deadline = timeout < 0 || is_over ? 0 : *deadline ? *deadline : now + timeout;
    call.rax = is_over ? timed_out : -RESTART_UNLESS_HANDLED;
    ptrace(PTRACE_SETREGS, thread, NULL, &call);
}

bool has_call_ended(pid_t thread)
{
    struct user_regs_struct call;
    /* The second is the kernel's result for a call that has just begun.  */
    return ptrace(PTRACE_GETREGS, thread, NULL, &call) != 0 ||
           ((long)call.rax != -EINTR && (long)call.rax != -ENOSYS);
}

struct transfer *mend_system_call(pid_t thread, int64_t *deadline)
{
    struct user_regs_struct call;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &call) != 0 || (long)call.orig_rax < 0 ||
        call.cs != LONG_MODE)
        return NULL;
    /* These have taken effect even when they fail.  */
    if ((long)call.rax == -EINTR && call.orig_rax != SYS_close && call.orig_rax != SYS_connect &&
        call.orig_rax != SYS_rt_sigreturn)
        restart(thread, call, deadline);
    return (long)call.rax > 0 && call.rax < GREATEST_TRANSFER && does_all_or_waits(thread, &call)
               ? start_transfer(thread, &call)
               : NULL;
}

struct transfer *finish_transfer(pid_t thread, struct transfer *transfer, bool has_run)
{
    struct user_regs_struct now, call = transfer->original;
    uint64_t more = has_run && ptrace(PTRACE_GETREGS, thread, NULL, &now) == 0 && (long)now.rax > 0
                        ? now.rax
                        : 0;
    bool is_whole = more == transfer->size;
    free(transfer);
    call.rax += more;
    ptrace(PTRACE_SETREGS, thread, NULL, &call);
    return is_whole ? start_transfer(thread, &call) : NULL;
}

#else

/* The file holds "-1 SP PC" for a thread that is in no system call.  */
bool read_program_counter(pid_t thread, uint64_t *address)
{
    char *path = xasprintf("/proc/%d/syscall", thread);
    FILE *file = fopen(path, "re");
    unsigned long long counter;
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote the numbers.  */
    *address = file && fscanf(file, "-1 %*x %llx", &counter) == 1 ? counter : UINT64_MAX;
    free(path);
    return file && fclose(file) == 0;
}

bool has_call_ended(pid_t thread)
{
    (void)thread;
    return true;
}

struct transfer *mend_system_call(pid_t thread, int64_t *deadline)
{
    (void)thread;
    *deadline = 0;
    return NULL;
}

struct transfer *finish_transfer(pid_t thread, struct transfer *transfer, bool has_run)
{
    (void)thread;
    (void)has_run;
    return transfer;
}

#endif
