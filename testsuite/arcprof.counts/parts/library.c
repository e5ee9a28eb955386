volatile int library_hits;

__attribute__((noipa)) static void helper(int n)
{
    if (n % 4 == 0)
        library_hits++; /* count(50) */
}

__attribute__((noipa)) int visit(int times, void (*callback)(int))
{
    for (int n = 0; n < times; n++) {
        helper(n);
        if (n % 2)
            callback(n); /* count(100) */
    }
    return library_hits;
}

/* --gc-sections discards it from an executable.  */
void never_linked(void)
{
    library_hits = 0;
}
