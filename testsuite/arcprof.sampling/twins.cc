// Functions that GCC would merge, and one that it inlines into a thunk.
static volatile unsigned factor = 3;

static __attribute__((noinline)) unsigned first_twin(unsigned x)
{
    return x * factor + x / 5;
}

static __attribute__((noinline)) unsigned second_twin(unsigned x)
{
    return x * factor + x / 5;
}

struct Left {
    virtual int size()
    {
        return 1;
    }
};

struct Right {
    virtual unsigned step(unsigned) = 0;
};

struct Both : Left, Right {
    unsigned step(unsigned x) override;
};

unsigned Both::step(unsigned x)
{
    return x % 7 == 1 ? x / factor : x * factor;
}

int main(int argc, char **)
{
    Both both;
    Right *volatile right = &both;
    return right->step(first_twin(argc) + second_twin(argc)) == 0;
}
