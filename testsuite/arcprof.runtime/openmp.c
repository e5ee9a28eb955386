/* libgomp makes these threads, and leaves them parked at exit.  */
#include "work.h"

int main(void)
{
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4 * MANY; i++)
        step(i);
}
