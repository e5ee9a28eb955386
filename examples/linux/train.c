/* A training workload for a kernel: a small web site.  A server answers clients over TCP with the
   contents of files, and sends its log through a pipe to a process that writes and rotates it.  */
#include <arpa/inet.h>
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CLIENTS = 4,
    VISITS = 100,
    REQUESTS = 25, /* In a visit.  */
    PAGES = 64,
    LOG_LINES = 200 /* In a file.  */
};

static char bytes[1 << 14];
static struct sockaddr_in site = {.sin_family = AF_INET};

static long must(long result)
{
    if (result < 0)
        err(1, "a system call failed");
    return result;
}

static long size_of(int page)
{
    return 100 + page * page * 3;
}

static const char *path_of(int page)
{
    static char path[64];
    snprintf(path, sizeof path, "/tmp/site/page-%d.html", page);
    return path;
}

static void publish(int page)
{
    int fd = must(open("/tmp/site/draft", O_WRONLY | O_CREAT | O_TRUNC, 0644));
    must(write(fd, bytes, size_of(page)));
    close(fd);
    must(rename("/tmp/site/draft", path_of(page)));
}

static void keep_log(int from)
{
    int fd = -1;
    for (long n_lines = 0, size; (size = must(read(from, bytes, 64))); n_lines++) {
        if (n_lines % LOG_LINES == 0) {
            close(fd);
            unlink("/tmp/log");
            fd = must(open("/tmp/log", O_WRONLY | O_CREAT | O_APPEND, 0644));
            DIR *folder = opendir("/tmp/site");
            struct stat status;
            for (struct dirent *entry; (entry = readdir(folder));)
                must(fstatat(dirfd(folder), entry->d_name, &status, 0));
            closedir(folder);
        }
        if (n_lines % 20 == 0)
            publish(n_lines % PAGES);
        must(write(fd, bytes, size));
    }
}

static void visit(int seed)
{
    struct pollfd server = {must(socket(AF_INET, SOCK_STREAM, 0)), POLLIN, 0};
    must(connect(server.fd, (struct sockaddr *)&site, sizeof site));
    for (int i = 0; i < REQUESTS; i++) {
        char page = (seed * 7 + i * i) % PAGES;
        must(send(server.fd, &page, 1, 0));
        for (long left = size_of(page); left > 0; left -= must(recv(server.fd, bytes, left, 0)))
            must(poll(&server, 1, -1));
    }
    close(server.fd);
}

/* Returns whether the client has gone.  */
static int answer(int client, int log)
{
    char page;
    if (must(read(client, &page, 1)) == 0)
        return close(client) == 0;
    struct stat status;
    int fd = must(open(path_of(page), O_RDONLY));
    must(fstat(fd, &status));
    must(write(client, bytes, must(read(fd, bytes, status.st_size))));
    close(fd);
    must(write(log, bytes, 64));
    return 0;
}

static void watch(int poller, int fd)
{
    must(epoll_ctl(poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.fd = fd}}));
}

int main(void)
{
    mkdir("/tmp/site", 0755);
    for (int page = 0; page < PAGES; page++)
        publish(page);
    int listener = must(socket(AF_INET, SOCK_STREAM, 0)), poller = must(epoll_create1(0)), log[2];
    site.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    must(bind(listener, (struct sockaddr *)&site, sizeof site));
    must(getsockname(listener, (struct sockaddr *)&site, &(socklen_t){sizeof site}));
    must(listen(listener, 16));
    must(pipe(log));
    for (int child = 0; child <= CLIENTS; child++)
        if (must(fork()) == 0) {
            close(log[1]);
            for (int i = 0; child && i < VISITS; i++)
                visit(child + i);
            if (!child)
                keep_log(log[0]);
            return 0;
        }

    watch(poller, listener);
    struct epoll_event ready[8];
    for (int n_gone = 0; n_gone < CLIENTS * VISITS;)
        for (long i = must(epoll_wait(poller, ready, 8, -1)); i-- > 0;)
            if (ready[i].data.fd == listener)
                watch(poller, must(accept(listener, NULL, NULL)));
            else
                n_gone += answer(ready[i].data.fd, log[1]);
    close(log[1]);
    for (int status; wait(&status) > 0;)
        if (status)
            return 1;
    printf("served %d requests\n", CLIENTS * VISITS * REQUESTS);
}
