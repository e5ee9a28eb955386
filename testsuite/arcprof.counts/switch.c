/* Dense and sparse switches: shared labels, ranges, fall-through, and a default that never runs. */

volatile int zero, pair, fallen, range, other, small, huge, never;

__attribute__((noipa)) void dense(int n)
{
    switch (n) {
    case 0:
        zero++; /* count(100) */
        break;
    case 1:
    case 2:
        pair++; /* count(200) */
        /* Falls through.  */
    case 3:
        fallen++; /* count(300) */
        break;
    case 4 ... 7:
        range++; /* count(400) */
        break;
    case 8:
        break;
    default:
        other++; /* count(100) */
    }
}

__attribute__((noipa)) void sparse(long long n)
{
    switch (n) {
    case -5:
    case 1000:
        small++; /* count(30) */
        break;
    case 1LL << 40:
        huge++; /* count(7) */
        break;
    case 77:
        return;
    default:
        never++; /* count(0) */
    }
}

/* The cases enter the loop in its middle, so it is irreducible.  */
__attribute__((noipa)) void unrolled(int n)
{
    int rounds = (n + 2) / 3;
    switch (n % 3) {
    case 0:
        do {
            zero++; /* count(12) */
        case 2:
            pair++; /* count(15) */
        case 1:
            other++; /* count(18) */
        } while (--rounds > 0);
    }
}

int main(void)
{
    for (int n = 0; n < 1000; n++)
        dense(n % 10);
    for (int n = 0; n < 40; n++)
        sparse(n < 10 ? -5 : n < 30 ? 1000 : n < 37 ? 1LL << 40 : 77);
    for (int n = 1; n <= 9; n++)
        unrolled(n);
    return zero != 112 || pair != 215 || fallen != 300 || other != 118 || small != 30 || huge != 7;
}
