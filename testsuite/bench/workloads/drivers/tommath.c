/* tommath SEED BITS ROUNDS: the common jobs of LibTomMath, on random numbers of that size.  */
#include <stdio.h>
#include <stdlib.h>
#include <tommath.h>

#define MUST(call) ((call) == MP_OKAY ? (void)0 : abort())

static void draw(mp_int *number, unsigned long long *state, int bits)
{
    mp_zero(number);
    for (int have = 0; have < bits; have += 16) {
        *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
        MUST(mp_mul_2d(number, 16, number));
        MUST(mp_add_d(number, *state >> 48 | 1, number));
    }
}

static void print(const mp_int *number)
{
    char text[2000];
    MUST(mp_to_radix(number, text, sizeof text, NULL, 10));
    puts(text);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    unsigned long long state = strtoull(argv[1], NULL, 10);
    int bits = atoi(argv[2]);
    mp_int a, b, modulus, result;
    MUST(mp_init_multi(&a, &b, &modulus, &result, NULL));
    for (int round = atoi(argv[3]); round > 0; round--) {
        draw(&a, &state, bits);
        draw(&b, &state, bits);
        draw(&modulus, &state, bits);
        MUST(mp_exptmod(&a, &b, &modulus, &result));
        print(&result);
        MUST(mp_gcd(&a, &modulus, &result));
        if (mp_cmp_d(&result, 1) == MP_EQ)
            MUST(mp_invmod(&a, &modulus, &result));
        print(&result);
        MUST(mp_mul(&a, &b, &result));
        MUST(mp_sqrt(&result, &result));
        print(&result);
    }
    mp_clear_multi(&a, &b, &modulus, &result, NULL);
    return 0;
}
