/* Lambdas: two of one signature, one called through a pointer, and a generic one, whose instances
   are counted apart.
   { dg-final-generate { check-equal entries [entry-counts-matching {lambda.*operator[(][)]}] {7 10 20 30 100} } } */

#define KEEP __attribute__((noinline, noclone))

volatile int odd, fifths, pointed, large;

__attribute__((noipa)) void call(void (*function)(int), int times)
{
    for (int n = 0; n < times; n++)
        function(n);
}

int main()
{
    int sum = 0;
    auto by_reference = [&](int n) KEEP {
        if (n % 2)
            odd++; // count(50)
        sum += n;
    };
    auto by_value = [sum](int n) KEEP {
        if (n % 5 == sum)
            fifths++; // count(2)
    };
    auto generic = [](auto n) KEEP {
        if (n > 4)
            large++; // count(15)
    };
    for (int n = 0; n < 100; n++)
        by_reference(n);
    for (int n = 0; n < 10; n++)
        by_value(n);
    for (int n = 0; n < 20; n++)
        generic(n);
    for (int n = 0; n < 7; n++)
        generic(n * 1.0);
    call(
        [](int n) KEEP {
            if (n % 3 == 0)
                pointed++; // count(10)
        },
        30);
    return sum != 4950 || fifths != 2 || large != 17 || pointed != 10;
}
