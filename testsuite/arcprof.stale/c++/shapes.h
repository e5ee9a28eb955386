#ifndef SHAPES_H
#define SHAPES_H

#define OUT_OF_LINE __attribute__((noinline))

extern int total;
void note(int value);

struct Guard {
    OUT_OF_LINE explicit Guard(int level) : m_level(level)
    {
        if (level > 70)
            note(level);
    }
    ~Guard()
    {
        if (m_level < 20)
            total++;
    }
    int m_level;
};

class Shape
{
  public:
    virtual int area(int scale) const = 0;
    int side() const
    {
        return m_side > 2 ? m_side : total;
    }

  protected:
    int m_side = 3;
};

class Square : public Shape
{
  public:
    int area(int scale) const override;
};

template <class T> OUT_OF_LINE T limit(T value, T most)
{
    if (value > most) {
        note(1);
        return most;
    }
    return value;
}

template <class Test> OUT_OF_LINE int count_where(int n, Test test)
{
    int found = 0;
    for (int i = 0; i < n; i++)
        if (test(i))
            note(found++);
    return found;
}

namespace text
{
int parse(int digit);
int parse(double fraction);
} // namespace text

#endif
