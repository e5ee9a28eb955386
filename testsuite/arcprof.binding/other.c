/* The library's second unit.  */
#include "library.h"

int across(int x)
{
    return x * 2;
}

__attribute__((symver("versioned@OLD"))) int old_versioned(int x)
{
    return x + 1000;
}

__attribute__((symver("versioned@@NEW"))) int new_versioned(int x)
{
    return leaf(x);
}
