/* { dg-options "-Wno-old-style-definition" }
   { dg-final-use { said {specialised 'modulus' for m=-7 .* as 'modulus.m_minus_7} } }
   { dg-final-use { said {specialised 'filter' for (width=3 stride=2|stride=2 width=3) } } }
   { dg-final-use { said {specialised 'apply' for function=square} } }
   { dg-final-use { said {specialised 'by_mode' for mode=2} } }
   { dg-final-use { said {specialised 'with_static' for m=5} } }
   { dg-final-use { said {specialised 'recursive' for m=9} } }
   { dg-final-use { said {specialised 'large_result' for m=11} } }
   { dg-final-use { said {specialised 'small_result' for m=13} } }
   { dg-final-use { said {specialised 'complex_result' for m=3} } }
   { dg-final-use { said {specialised 'old_style' for m=6} } }
   { dg-final-use { said {placed 'modulus.m_minus_7[^']*' in the hot region} } }
   { dg-final-use { did-not-say {promoted the divisor} } }
   { dg-final-use { check-match "the clone has a name" [must {nm optimised}] {modulus\.m_minus_7|filter\.\w+_3} } } */
#include "usual.h"

static int data[64];

KEEP long modulus(int m)
{
    long sum = 0;
    for (int i = 0; i < 64; i++)
        sum += (data[i] + i * i) % m;
    return sum;
}

KEEP long filter(int width, int stride)
{
    long sum = 0;
    for (int i = 0; i < 20; i++)
        for (int k = 0; k < width; k++)
            sum += data[i + k * stride] * (k + 1);
    return sum;
}

static int square(int n)
{
    return n * n;
}

static int negate(int n)
{
    return -n;
}

KEEP long apply(int (*function)(int))
{
    long sum = 0;
    for (int i = 0; i < 64; i++)
        sum += function(data[i]);
    return sum;
}

KEEP void by_mode(unsigned char mode)
{
    for (int i = 0; i < 64; i++)
        switch (mode) {
        case 0:
            data[i] ^= 5;
            break;
        case 1:
            data[i] = i;
            break;
        case 2:
            data[i] = (data[i] + i) & 1023;
            break;
        default:
            data[i] /= 2;
        }
}

/* The clone and the original share the variable.  */
KEEP long with_static(int m)
{
    static unsigned calls;
    return ++calls % m + calls / m;
}

KEEP long recursive(int depth, int m)
{
    return depth == 0 ? 1 : (recursive(depth - 1, m) * 7 + depth) % m;
}

struct large {
    long words[6];
};

struct small {
    short a, b;
};

KEEP void touch(int *variable)
{
    *variable += digest & 1;
}

KEEP struct large large_result(struct large start, int in_memory, int m)
{
    touch(&in_memory);
    for (int i = 0; i < 6; i++)
        start.words[i] = (start.words[i] + in_memory + i) % m;
    return start;
}

KEEP struct small small_result(struct small start, double real, int m)
{
    return (struct small){(start.a + (int)real) % m, start.b / m};
}

KEEP _Complex long double complex_result(int n, int m)
{
    return __builtin_complex((long double)(n % m), (long double)(n / m));
}

/* Its float is passed as a double.  */
KEEP double old_style(real, small, m)
float real;
signed char small;
int m;
{
    return real + small % m + small / m;
}

static void play(int round)
{
    by_mode(USUALLY(2, round / 10 % 4));
    note(modulus(USUALLY(-7, round + 1)));
    note(filter(USUALLY(3, round % 7), USUALLY(2, round % 3)));
    note(apply(USUALLY(square, negate)));
    note(with_static(USUALLY(5, round % 8 + 1)));
    note(recursive(round % 13, USUALLY(9, round + 1)));
    note(large_result((struct large){{round, 2, 3}}, round, USUALLY(11, round + 1)).words[0]);
    struct small small = small_result((struct small){round, round}, round, USUALLY(13, round + 1));
    note(small.a * 100 + small.b);
    note(old_style(round * 0.5, round % 200 - 100, USUALLY(6, round + 1)) + 1000);
    note(__imag__ complex_result(round, USUALLY(3, round + 1)));
}
