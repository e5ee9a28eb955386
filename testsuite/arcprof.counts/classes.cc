/* Constructors and destructors, of which GCC makes several from one body; virtual calls through
   thunks; and objects that live before and after main.
   { dg-final-generate { check-entry "Both::right(int)" 300; check-entry "Both::self()" 100 } }
   { dg-final-generate { check-entry "Both::shared()" 100; check-entry "Left::left()" 0 } }
   { dg-final-generate { check-entry "Static::Static(int)" 2; check-entry "Static::~Static()" 2 } }
   { dg-final-generate { check-entry "built(int)" 200; check-entry "destroyed()" 200 } } */

#define KEEP __attribute__((noipa))

volatile int odd, objects, statics;

KEEP void built(int)
{
    objects++;
}

KEEP void destroyed()
{
    objects--;
}

struct Base {
    virtual int shared() = 0;
    virtual ~Base() = default;
};

struct Left : virtual Base {
    KEEP explicit Left(int n)
    {
        built(n);
    }
    KEEP ~Left() override
    {
        destroyed();
    }
    KEEP virtual int left()
    {
        return 1;
    }
    int shared() override
    {
        return 0;
    }
};

struct Right {
    virtual int right(int) = 0;
    virtual Right *self() = 0;
    virtual ~Right() = default;
};

struct Both : Left, Right {
    explicit Both(int n) : Left(n)
    {
    }
    KEEP int right(int n) override
    {
        if (n % 2)
            odd++; // count(150)
        return n;
    }
    /* Its thunk adjusts the result too, so GCC cannot write that one in assembly.  */
    KEEP Both *self() override
    {
        return this;
    }
    KEEP int shared() override
    {
        return 2;
    }
};

struct Static {
    KEEP explicit Static(int n)
    {
        statics += n;
    }
    KEEP ~Static()
    {
        statics--;
    }
};

Static global(1);

KEEP int use(Right *right, Base *base, int n)
{
    static Static local(2);
    int total = right->right(n) + right->self()->right(n) + base->shared();
    delete right;
    return total;
}

int main()
{
    int total = 0;
    for (int n = 0; n < 100; n++) {
        Left complete(n);
        Both *both = new Both(n);
        total += both->right(n);
        total += use(both, both, n);
    }
    return total != 3 * 4950 + 200 || objects != 0 || statics != 3;
}
