/* A stand-in for a daemon.  Each line of its input is a request, which it answers with its process
   number.  */
#include "work.h"

#ifdef CONTROLS
#include <arcprof.h>
#endif

static void serve(const char *request, int number)
{
    if (strcmp(request, "work") == 0)
        work(number);
    else if (strcmp(request, "crowd") == 0)
        run_crowd(number, work, FEW);
#ifdef CONTROLS
    else if (strcmp(request, "reset") == 0)
        arcprof_reset();
    else if (strcmp(request, "pause") == 0)
        arcprof_pause();
    else if (strcmp(request, "resume") == 0)
        arcprof_resume();
#endif
    else
        REQUIRE(!"a known request");
}

int main(void)
{
    char line[80];
    while (fgets(line, sizeof line, stdin)) {
        size_t length = strcspn(line, " \n");
        int number = (int)strtol(line + length, NULL, 10);
        line[length] = '\0';
        serve(line, number);
        printf("done %d\n", (int)getpid());
        fflush(stdout);
    }
}
