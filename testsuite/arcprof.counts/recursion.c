/* Recursion: a tree, a mutual pair, and a tail call.
   { dg-final-generate { check-entry walk 2047; check-entry is_even 501; check-entry is_odd 500 } } */

volatile int leaves, inner, steps;

__attribute__((noipa)) void walk(int depth)
{
    if (depth == 0) {
        leaves++; /* count(1024) */
        return;
    }
    walk(depth - 1);
    walk(depth - 1);
    inner++;
}

int is_odd(int n);

__attribute__((noipa)) int is_even(int n)
{
    return n == 0 ? 1 : is_odd(n - 1);
}

__attribute__((noipa)) int is_odd(int n)
{
    return n == 0 ? 0 : is_even(n - 1);
}

/* GCC makes this a loop before it is counted, so only the body's count is always the same.  */
__attribute__((noipa)) long triangle(long n, long sum)
{
    if (n == 0)
        return sum;
    steps++; /* count(1000) */
    return triangle(n - 1, sum + n);
}

int main(void)
{
    walk(10);
    return leaves != 1024 || inner != 1023 || !is_even(1000) || triangle(1000, 0) != 500500;
}
