/* Large blocking reads and writes, while a signal that it ignores keeps coming.  It prints what
   went otherwise than it must.  */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIZE = 4 << 20,
    ROUNDS = 8
};

static unsigned char data[SIZE], got[SIZE];
static volatile sig_atomic_t n_handled;

static void expect_all(const char *call, ssize_t result)
{
    if (result != SIZE)
        printf("%s gave %zd\n", call, result);
}

static void send_all(int end)
{
    struct iovec parts[] = {
        {data, 5}, {data + 5, 0}, {data + 5, SIZE / 2 - 5}, {data + SIZE / 2, SIZE / 2}};
    expect_all("write", write(end, data, SIZE));
    expect_all("writev", writev(end, parts, 4));
    expect_all("send", send(end, data, SIZE, 0));
    expect_all("sendmsg", sendmsg(end, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 4}, 0));
}

static void receive_all(int end)
{
    struct iovec parts[] = {{got, 9}, {got + 9, SIZE - 9}};
    for (int i = 0; i < 4; i++) {
        expect_all("recv", i % 2 ? recv(end, got, SIZE, MSG_WAITALL)
                                 : recvmsg(end, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2},
                                           MSG_WAITALL));
        if (memcmp(data, got, SIZE) != 0)
            puts("other bytes came");
    }
}

/* The write has sent something by then, so it must raise no SIGPIPE.  */
static void write_until_closed(int gathers)
{
    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (fork() == 0) {
        recv(ends[1], got, 1, 0);
        usleep(30000);
        _exit(0);
    }
    close(ends[1]);
    if ((gathers ? writev(ends[0], &(struct iovec){data, SIZE}, 1) : write(ends[0], data, SIZE)) <=
        0)
        puts("nothing was written");
}

/* These end short of themselves, and would wait for ever if they were made to go on.  */
static void stop_short(void)
{
    int ends[2], file = fileno(tmpfile());
    alarm(20);
    if (pipe(ends) != 0 || write(file, data, SIZE) != SIZE)
        puts("no file");
    for (int i = 0; i < 10000; i++)
        if (read(ends[0], got, (size_t)sendfile(ends[1], file, &(off_t){0}, SIZE)) <= 0)
            puts("sendfile failed");
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 50000},
               sizeof(struct timeval));
    if (recv(ends[0], got, 1, 0) != -1 || errno != EAGAIN)
        puts("recv did not time out");
}

static void handle(int number)
{
    n_handled += number == SIGALRM;
}

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        data[i] = (unsigned char)(i + i / 251);
    int ends[2], zeros = open("/dev/zero", O_RDONLY), events = epoll_create(1);
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    pid_t parent = getpid(), pest = fork();
    while (pest == 0 && kill(parent, SIGWINCH) == 0)
        usleep(2000);
    pid_t receiver = fork();
    for (int i = 0; i < ROUNDS; i++) {
        (receiver ? send_all : receive_all)(ends[!receiver]);
        expect_all("read", read(zeros, got, SIZE));
        expect_all("getrandom", getrandom(got, SIZE, 0));
        for (volatile int spin = 0; spin < 10000000; spin++)
            continue;
    }
    if (!receiver)
        return 0;
    if (epoll_wait(events, &(struct epoll_event){0}, 1, 20) != 0)
        puts("epoll_wait failed");
    stop_short();
    write_until_closed(0);
    write_until_closed(1);
    kill(pest, SIGKILL);
    waitpid(receiver, NULL, 0);

    /* Nobody reads this one, so only the handler ends it.  */
    signal(SIGALRM, handle);
    ualarm(50000, 0);
    if (write(ends[0], data, SIZE) <= 0 || n_handled != 1)
        puts("a signal was lost");
    return 0;
}
