/* SPDX-License-Identifier: MIT-0

   A file system that copies on write needs new room each time that a page is written back, and one
   on a network can lose the file.  A write to the mapping then raises SIGBUS.  On those alone, and
   only if the program has not, the runtime catches that signal, and gives the page private memory.
 */
#include "runtime/runtime.h"

#include <errno.h>
#include <linux/fs.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>

/* As statfs names them.  */
static const struct {
    uint32_t type;
    bool is_remote;
} fragile_systems[] = {
    {0x9123683e, false}, /* Btrfs */
    {0x2fc12fc1, false}, /* ZFS */
    {0xca451a4e, false}, /* bcachefs */
    {0xf2f52010, false}, /* F2FS */
    {0x00006969, true},  /* NFS */
    {0xfe534d42, true},  /* SMB */
    {0xff534d42, true},  /* CIFS */
    {0x00c36400, true},  /* Ceph */
    {0x01021997, true},  /* 9P */
    {0x65735546, true},  /* FUSE */
};

static bool is_fragile, is_remote;

static int flags_of(int fd)
{
    int flags = 0;
    ioctl(fd, FS_IOC_GETFLAGS, &flags);
    return flags;
}

/* Btrfs then writes in place, until a snapshot shares the file.  */
void arcprof_disk_prepare(int fd)
{
    ioctl(fd, FS_IOC_SETFLAGS, &(int){flags_of(fd) | FS_NOCOW_FL});
}

void arcprof_disk_examine(int fd)
{
    struct statfs disk = {0};
    fstatfs(fd, &disk);
    /* An overlay has a type of its own, but passes the flag on.  */
    is_fragile = flags_of(fd) & FS_NOCOW_FL;
    for (size_t i = 0; i < sizeof fragile_systems / sizeof *fragile_systems; i++)
        if (fragile_systems[i].type == (uint32_t)disk.f_type) {
            is_fragile = true;
            is_remote = fragile_systems[i].is_remote;
        }
}

bool arcprof_disk_is_fragile(void)
{
    return is_fragile;
}

bool arcprof_disk_mend(uintptr_t address)
{
    size_t page_size = getauxval(AT_PAGESZ);
    if (!arcprof_views_hold(address))
        return false;
    arcprof_lose_arena();
    return mmap((void *)(address - address % page_size), page_size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static void catch_fault(int number, siginfo_t *fault, void *context)
{
    (void)context;
    int saved_errno = errno;
    if (fault->si_code <= 0 || !arcprof_broadcast(REQUEST_MEND, (uintptr_t)fault->si_addr)) {
        signal(number, SIG_DFL);
        raise(number);
    }
    errno = saved_errno;
}

static struct sigaction present_action(void)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigaction(SIGBUS, NULL, &action);
    return action;
}

void arcprof_disk_guard(void)
{
    if (is_fragile && present_action().sa_handler == SIG_DFL)
        sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = catch_fault, .sa_flags = SA_SIGINFO},
                  NULL);
}

/* One module's handler serves them all, so another takes over.  */
void arcprof_disk_unguard(void)
{
    if (!is_fragile || present_action().sa_sigaction != catch_fault)
        return;
    signal(SIGBUS, SIG_DFL);
    arcprof_broadcast(REQUEST_GUARD, 0);
}

void arcprof_disk_flush(void)
{
    if (is_remote)
        arcprof_views_flush();
}
