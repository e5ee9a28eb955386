/* Every function is hot.  The early inliner takes the small ones that are not OUT_OF_LINE.  */
#include "shapes.h"

namespace
{

constexpr int threshold = 40;

OUT_OF_LINE int survey(int base)
{
    auto is_small = [base](int n) { return n + base < threshold; };
    auto is_round = [](int n) OUT_OF_LINE { return n % 3 == 0 && total > 5; };
    return count_where(3, is_small) + count_where(2, is_round);
}

OUT_OF_LINE int attempt(int n)
{
    try {
        Guard guard(n);
        return text::parse(n);
    } catch (int) {
        return text::parse(0);
    }
}

} // namespace

OUT_OF_LINE int measure(const Shape &shape, int n)
{
    const int scales[] = {n, n / 2};
    int sum = 0;
    for (int scale : scales)
        sum += shape.area(scale);
    return sum;
}

int main()
{
    Square square;
    for (int i = 0; i < 10000; i++) {
        note(measure(square, i % 100) + survey(i % 50));
        note(attempt(i % 100) + text::parse(i % 7 / 7.0));
        note(limit(i % 100L, 90L) + limit(i % 100, 50));
    }
}
