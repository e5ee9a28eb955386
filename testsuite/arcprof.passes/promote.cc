/* Virtual calls, one of them through a thunk, and exceptions from a promoted call.
   { dg-final-use { said {promoted the call to 'Square::area.int. const'} } }
   { dg-final-use { said {promoted the call to 'Circle::area.int. const'} } }
   { dg-final-use { said {promoted the call to '(non-virtual thunk to )?Square::name.. const'} } }
   { dg-final-use { did-not-say {promoted the call to 'Line} } } */
#include "usual.h"

struct Shape {
    virtual int area(int scale) const = 0;
};

struct Named {
    virtual int name() const
    {
        return 1;
    }
};

struct Square : Shape, Named {
    int side = 3;
    int area(int scale) const override
    {
        if (scale % 1000 == 1)
            throw scale;
        return side * side * scale;
    }
    int name() const override
    {
        return side;
    }
};

struct Circle : Shape {
    int area(int scale) const override
    {
        return 3 * scale;
    }
};

struct Line : Shape {
    int area(int) const override
    {
        return 0;
    }
};

Square square;
Circle circle;
Line line;
Named named;
Shape *volatile shape;
Named *volatile other;

static void play(int round)
{
    shape =
        USUALLY(round % 3 ? (Shape *)&square : &circle, round % 20 == 9 ? (Shape *)&line : &square);
    other = USUALLY(&square, &named);
    try {
        note(shape->area(round) + other->name());
    } catch (int scale) {
        note(scale);
    }
}
