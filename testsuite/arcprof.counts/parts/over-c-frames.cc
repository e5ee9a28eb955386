#include <cstdio>

volatile int released, returned, caught;

extern "C" void c_frame(int n);

extern "C" __attribute__((noipa)) void may_throw(int n)
{
    if (n % 3 == 0)
        throw n; // count(100)
}

int main()
{
    for (int n = 0; n < 300; n++)
        try {
            c_frame(n);
        } catch (int value) {
            if (value % 2)
                caught++; // count(50)
        }
    std::printf("%d %d %d\n", released, returned, caught);
}
