/* app FILE: works for as many thousand rounds as FILE says.  */
#include <stdio.h>

long scale(const int *v, int factor);

static volatile int usual_factor = 8;

int main(int argc, char **argv)
{
    FILE *input = argc == 2 ? fopen(argv[1], "r") : NULL;
    long rounds, sum = 0;
    if (!input || fscanf(input, "%ld", &rounds) != 1)
        return 2;
    int v[16] = {0};
    for (long i = 0; i < 1000 * rounds; i++) {
        v[i % 16] += (int)(i % 100);
        sum += scale(v, i % 7 ? usual_factor : 3);
    }
    return printf("%ld\n", sum) < 0;
}
