/* A threaded interpreter.  Its arcs cannot be split, and one label is also reached by falling in.
   { dg-final-generate { check-entry interpret 1000; check-entry two_tables 60 } } */

enum {
    ADD,
    DOUBLE,
    DOUBLE_ADD,
    UNUSED,
    HALT
};

volatile int value, left, right;

__attribute__((noipa)) void interpret(const unsigned char *code)
{
    static const void *const labels[] = {&&add, &&twice, &&twice_add, &&unused, &&halt};
    goto *labels[*code++];
twice_add:
    value *= 2; /* count(1000) */
add:
    value++; /* count(4000) */
    goto *labels[*code++];
twice:
    value *= 2; /* count(2000) */
    goto *labels[*code++];
unused:
    value = -1; /* count(0) */
    goto *labels[*code++];
halt:
    left += value; /* count(1000) */
}

/* Both targets have a second predecessor.  */
__attribute__((noipa)) void two_tables(int n)
{
    void *volatile target = n % 3 ? &&one : &&other;
    if (n >= 50)
        goto other;
    if (n >= 30)
        goto one;
    goto *target;
one:
    value++; /* count(40) */
    return;
other:
    right++; /* count(20) */
}

int main(void)
{
    static const unsigned char code[] = {ADD, DOUBLE, ADD, DOUBLE_ADD, DOUBLE, ADD, HALT};
    for (int n = 0; n < 1000; n++) {
        value = 0;
        interpret(code);
    }
    for (int n = 0; n < 60; n++)
        two_tables(n);
    return left != 15000 || right != 20;
}
