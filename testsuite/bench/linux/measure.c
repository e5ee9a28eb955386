/* What a kernel is measured on, which is not what it was trained on: a store of records behind two
   processes.  Requests pass down a pipe, then over one TCP connection, and end in reads and writes
   at offsets in a few files, which are replaced now and then.  */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    REQUESTS = 10000,
    FILES = 8,
    RECORDS = 512
};

struct request {
    unsigned key, writes;
    char value[248];
};

static long must(long result)
{
    if (result < 0)
        err(1, "a system call failed");
    return result;
}

/* For count.c.  */
static void mark(void)
{
    __asm__ volatile(".byte 0x48; cpuid" ::: "rax", "rbx", "rcx", "rdx");
}

static int open_store(unsigned number)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/var/store/%u.db", number);
    if (access(path, F_OK) == 0)
        must(unlink(path));
    int fd = (int)must(open(path, O_RDWR | O_CREAT | O_EXCL, 0600));
    must(ftruncate(fd, RECORDS * sizeof(struct request)));
    return fd;
}

static void serve(int listener)
{
    int client = (int)must(accept(listener, NULL, NULL)), files[FILES];
    for (unsigned i = 0; i < FILES; i++)
        files[i] = open_store(i);
    struct request request;
    for (unsigned n = 1; must(recv(client, &request, sizeof request, MSG_WAITALL)); n++) {
        int *fd = &files[request.key % FILES];
        off_t offset = (off_t)(request.key / FILES % RECORDS * sizeof request);
        must(request.writes ? pwrite(*fd, &request, sizeof request, offset)
                            : pread(*fd, &request, sizeof request, offset));
        struct stat status;
        if (n % 4 == 0)
            must(stat("/tmp/var/store/0.db", &status));
        if (n % 100 == 0) {
            close(*fd);
            *fd = open_store((unsigned)(fd - files));
        }
        must(writev(client, (struct iovec[]){{&n, sizeof n}, {&request, sizeof request}}, 2));
    }
}

static void relay(int from, int back, const struct sockaddr_in *address)
{
    int server = (int)must(socket(AF_INET, SOCK_STREAM, 0));
    must(setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)));
    must(connect(server, (const struct sockaddr *)address, sizeof *address));
    char bytes[512];
    for (long size; (size = must(read(from, bytes, sizeof bytes)));) {
        must(write(server, bytes, (size_t)size));
        fd_set readable = {0};
        FD_SET(server, &readable);
        must(select(server + 1, &readable, NULL, NULL, &(struct timeval){.tv_sec = 60}));
        must(write(back, bytes, (size_t)must(read(server, bytes, sizeof bytes))));
    }
}

int main(void)
{
    mkdir("/tmp/var", 0700);
    mkdir("/tmp/var/store", 0700);
    struct sockaddr_in address = {AF_INET, htons(7000), {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = (int)must(socket(AF_INET, SOCK_STREAM, 0)), down[2], up[2];
    must(bind(listener, (struct sockaddr *)&address, sizeof address));
    must(listen(listener, 1));
    mark();
    if (must(fork()) == 0) {
        serve(listener);
        return 0;
    }
    must(pipe(down));
    must(pipe(up));
    if (must(fork()) == 0) {
        close(down[1]);
        relay(down[0], up[1], &address);
        return 0;
    }
    char answer[512];
    for (unsigned i = 0; i < REQUESTS; i++) {
        struct request request = {i * 2654435761U >> 12, i % 3 == 0, ""};
        must(write(down[1], &request, sizeof request));
        must(read(up[0], answer, sizeof answer));
    }
    close(down[1]);
    for (int status; wait(&status) > 0;)
        if (status)
            return 1;
    mark();
}
