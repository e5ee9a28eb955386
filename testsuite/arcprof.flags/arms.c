static volatile int sink;

__attribute__((noinline)) void rare(int i)
{
    sink = i;
}

__attribute__((noinline)) void often(int i)
{
    sink = -i;
}

#ifdef CLONES
__attribute__((target_clones("avx2", "default")))
#endif
void choose(void)
{
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < 100000; i++)
        if (i % 1000 == 0)
            FIRST(i);
        else
            SECOND(i);
}

int main(void)
{
    choose();
    return 0;
}
