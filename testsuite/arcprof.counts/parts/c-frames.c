extern volatile int released, returned;

void may_throw(int n);

__attribute__((noipa)) static void release(int *resource)
{
    released += *resource;
}

__attribute__((noipa)) void c_frame(int n)
{
    __attribute__((cleanup(release))) int resource = 1;
    may_throw(n);
    if (n % 2)
        returned++; /* count(100) */
}
