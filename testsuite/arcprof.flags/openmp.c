#include <stdio.h>

__attribute__((noinline)) static int collatz(long long n)
{
    int steps = 0;
    for (; n > 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

#pragma omp declare simd
static int weigh(int n)
{
    return n % 3 ? n : -n;
}

int main(void)
{
    long sum = 0;
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : sum) num_threads(3)
    for (int i = 0; i < 20000; i++)
        sum += collatz(i);
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int i = 0; i < 10000; i++) {
#pragma omp task
        {
            int steps = collatz(i);
#pragma omp atomic
            sum += steps;
        }
    }
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
        sum += weigh(i);
    printf("%ld\n", sum);
    return 0;
}
