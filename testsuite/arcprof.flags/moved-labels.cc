/* GCC moves the body of such a constructor, and an OpenMP region, to a function of its own.  */
#include <cstdio>

#define OFFSET(label) static_cast<int>(static_cast<char *>(&&label) - static_cast<char *>(&&add))
#define NEXT goto *(static_cast<char *>(&&add) + offsets[*code++])

struct machine {
    int sum = 0;

    __attribute__((noinline)) explicit machine(const unsigned char *code)
    {
#pragma omp parallel num_threads(1)
        {
            static const int offsets[] = {OFFSET(add), OFFSET(print), OFFSET(stop)};
            NEXT;
        add:
            sum++;
            NEXT;
        print:
            std::printf("%d\n", sum);
            NEXT;
        stop:;
        }
    }
};

int main()
{
    const unsigned char code[] = {0, 0, 0, 2};
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += machine(code).sum;
    std::printf("%d\n", sum);
}
