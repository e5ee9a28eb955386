/* A table of differences between labels, in the constant pool.  */
#include <stdio.h>
__attribute__((noipa)) long run(const unsigned char *pc)
{
    int table[] = {&&add - &&add,    &&dbl - &&add, &&end - &&add, &&say - &&add,
                   &&dbl - &&add,    &&dbl - &&add, &&dbl - &&add, &&dbl - &&add,
#define R                                                                                          \
    &&end - &&add, &&end - &&add, &&end - &&add, &&end - &&add, &&end - &&add, &&end - &&add,      \
        &&end - &&add, &&end - &&add,
                   R R R R R R R R R};
    long x = 0;
#define NEXT goto *(&&add + table[*pc++])
    NEXT;
add:
    x++;
    NEXT;
dbl:
    x *= 2;
    NEXT;
say:
    printf("%ld ", x);
    NEXT;
end:
    return x;
}
int main(int argc, char **argv)
{
    if (argc > 1)
        return printf("%ld\n", run((const unsigned char[]){0, 1, 3, 0, 2})), 0;
    for (int i = 0; i < 300000; i++)
        run((const unsigned char[]){0, 1, 0, 1, 0, 2});
}
