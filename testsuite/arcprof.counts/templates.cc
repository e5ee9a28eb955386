/* An inline or template function has one record, summed over its units, whichever copy the linker
   keeps.  A function of an unnamed namespace has one in each unit.
   { dg-additional-sources "parts/templates-second.cc parts/templates-third.cc" }
   { dg-final-generate { check-entry _Z9magnitudeIiET_S0_ 1110; check-entry _Z9magnitudeIlET_S0_ 100 } }
   { dg-final-generate { check-entry "next_ticket()" 1100; check-entry "twice(int)" 1110 } }
   { dg-final-generate { check-entry "Box<long>::get() const" 1010 } }
   { dg-final-generate { check-entry "(anonymous namespace)::private_copy(int)" {10 100 1000} } } */
#include "parts/templates.h"

volatile int negatives;

int main()
{
    long total = second_unit(100) + third_unit(10);
    for (int n = 0; n < 1000; n++)
        total += magnitude(n) + Box<long>{n}.get() + twice(n) + private_copy(n) + next_ticket();
    return total != 3129135 || negatives != 99;
}
