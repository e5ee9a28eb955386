#include "shapes.h"

#include <cassert>

int total;

OUT_OF_LINE void note(int value)
{
    total = (total + value) & 0xffff;
}

int Square::area(int scale) const
{
    assert(scale >= 0);
    Guard guard(scale);
    if (scale % 10 == 0)
        note(__LINE__);
    return limit(scale * side(), 200);
}

namespace text
{

int parse(int digit)
{
    if (digit == 99)
        throw digit;
    return digit + 1;
}

int parse(double fraction)
{
    if (fraction < 0.5)
        note(4);
    return total;
}

} // namespace text
