/* main [ROUNDS] */
#include "library.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    print_sums(argc > 1 ? atoi(argv[1]) : 1000);
    return 0;
}
