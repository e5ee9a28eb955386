#include "items.h"

int total;
static const char *last_file;

void note(int value)
{
    total = (total + value) & 0xffff;
}

void trace(const char *file, int line)
{
    last_file = file;
    total ^= line;
}
