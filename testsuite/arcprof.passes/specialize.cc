/* Methods, templates, results that are built in place, and exceptions through a clone.
   { dg-final-use { said {specialised 'Table::bucket.unsigned int, unsigned int. const' for size=97} } }
   { dg-final-use { said {specialised 'long reduce<long>.long, long.' for m=1000} } }
   { dg-final-use { said {specialised 'pinned.int, int.' for m=6} } }
   { dg-final-use { said {specialised 'throwing.int, int.' for m=10} } } */
#include "usual.h"

struct Table {
    unsigned seed;
    KEEP unsigned bucket(unsigned key, unsigned size) const
    {
        return (key ^ seed) % size;
    }
};

template <class T> KEEP T reduce(T n, T m)
{
    return n % m + n / m;
}

struct Pinned {
    Pinned *self = this;
    int value;
    explicit Pinned(int n) : value(n)
    {
    }
    Pinned(const Pinned &) = delete;
    ~Pinned()
    {
        note(self == this);
    }
};

KEEP Pinned pinned(int n, int m)
{
    return Pinned(n % m + n / m);
}

KEEP int throwing(int n, int m)
{
    Pinned guard(n);
    if (n % 1000 == 0)
        throw n / m;
    return n % m + n / m;
}

static void play(int round)
{
    note(Table{unsigned(round) * 7}.bucket(round, USUALLY(97, round + 1)));
    note(reduce<long>(round, USUALLY(1000, round + 1)));
    note(pinned(round, USUALLY(6, round + 1)).value);
    try {
        note(throwing(round, USUALLY(10, round + 1)));
    } catch (int quotient) {
        note(quotient);
    }
}
