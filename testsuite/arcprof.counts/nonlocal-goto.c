/* A nested function jumps to a label of its parent, over frames of its own.
   { dg-final-generate { check-entry search 20 } }
   { dg-final-generate { check-equal "entries of descend" [entry-counts-matching ^descend] 120 } } */

volatile int unwound, missed, escaped;

__attribute__((noipa)) void search(int n)
{
    __label__ found;
    __attribute__((noipa)) void descend(int depth)
    {
        if (depth == 0) {
            if (n % 4 == 0)
                goto found;
            return;
        }
        descend(depth - 1);
        if (depth % 2)
            unwound++; /* count(45) */
    }

    descend(5);
    if (n % 2) {
        missed++; /* count(10) */
        return;
    }
found:
    escaped++; /* count(10) */
}

int main(void)
{
    for (int n = 0; n < 20; n++)
        search(n);
    return unwound != 45 || missed != 10 || escaped != 10;
}
