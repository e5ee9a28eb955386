/* at-once N PROGRAM ARGUMENT...: starts N copies of a program together.  Their input ends once each
   has written a byte, so all are alive at one time.  */
#include "work.h"

#include <fcntl.h>

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), start_gate[2], input[2], output[2], status;
    char byte;
    REQUIRE(!pipe2(start_gate, O_CLOEXEC) && !pipe2(input, O_CLOEXEC) && !pipe2(output, O_CLOEXEC));
    for (int i = 0; i < n; i++)
        if (fork() == 0) {
            dup2(input[0], STDIN_FILENO);
            dup2(output[1], STDOUT_FILENO);
            close(start_gate[1]);
            REQUIRE(read(start_gate[0], &byte, 1) == 0 && execv(argv[2], argv + 2) == 0);
        }
    close(start_gate[1]);
    close(output[1]);
    for (int i = 0; i < n; i++)
        REQUIRE(read(output[0], &byte, 1) == 1);
    close(input[1]);
    for (int i = 0; i < n; i++)
        REQUIRE(wait(&status) > 0 && status == 0);
}
