#include "templates.h"

template struct Box<long>;

long second_unit(int times)
{
    long total = 0;
    for (int n = 0; n < times; n++)
        total += magnitude(-n) + magnitude(long(n)) + twice(n) + private_copy(n) + next_ticket();
    return total;
}
