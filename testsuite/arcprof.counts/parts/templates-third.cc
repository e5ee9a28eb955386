#include "templates.h"

long third_unit(int times)
{
    long total = 0;
    for (int n = 0; n < times; n++)
        total += magnitude(n) + Box<long>{n}.get() + twice(n) + private_copy(n);
    return total;
}
