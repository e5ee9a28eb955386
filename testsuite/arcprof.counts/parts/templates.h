extern volatile int negatives;

#define KEEP __attribute__((noinline))

template <class T> KEEP T magnitude(T value)
{
    if (value < 0) {
        negatives++;
        return -value;
    }
    return value;
}

KEEP inline int next_ticket()
{
    static int ticket;
    return ++ticket;
}

KEEP static inline int twice(int n)
{
    return 2 * n;
}

template <class T> struct Box {
    T value;
    KEEP T get() const
    {
        return value;
    }
};

/* Units that see this may keep the body only to inline it.  */
extern template struct Box<long>;

namespace
{
KEEP int private_copy(int n)
{
    return n + 1;
}
} // namespace

long second_unit(int times);
long third_unit(int times);
