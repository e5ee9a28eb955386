__attribute__((noinline)) long scale(const int *v, int factor)
{
    long sum = 0;
    for (int i = 0; i < 16; i++)
        sum += v[i] / factor;
    return sum;
}
