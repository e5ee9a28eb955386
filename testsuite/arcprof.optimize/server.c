/* server [daemon]: answers each connection to $ARCPROF_PORT with a count.  */
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((noipa)) static unsigned long serve(unsigned long rounds)
{
    volatile unsigned long sum = 0;
    while (rounds--)
        sum++;
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    struct sockaddr_in address = {
        AF_INET, htons(atoi(getenv("ARCPROF_PORT"))), {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if ((argc > 1 && daemon(1, 1) != 0) ||
        bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, 8) != 0)
        return 1;
    FILE *note = fopen("pids", "a");
    fprintf(note, "%d\n", getpid());
    fclose(note);
    for (;;) {
        char request = 0;
        int client = accept(listener, NULL, NULL);
        if (read(client, &request, 1) == 1 && request == '!')
            abort();
        else if (request == '?')
            dprintf(client, "%lu\n", serve(access("slow", F_OK) == 0 ? 100000000 : 1000));
        close(client);
    }
}
