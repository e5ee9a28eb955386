// Two units of one program, which share an inline function and a template.  Each has one that is
// never called.
#include <algorithm>
#include <vector>

__attribute__((noinline)) inline int shared(int x)
{
    return x % 3 ? x * 7 : x / 5; // line: shared
}

#ifdef SECOND
int unused_second(int x)
{
    return shared(x) * 9 + shared(x + 2);
}

int second(std::vector<int> &numbers)
{
    std::sort(numbers.begin(), numbers.end());
    return shared(numbers.back());
}
#else
int second(std::vector<int> &numbers);

int unused_first(int x)
{
    return shared(x) * 11 + shared(x + 1);
}

int main(int argc, char **)
{
    std::vector<int> numbers = {9, argc, 20, 4};
    std::sort(numbers.begin(), numbers.begin() + argc);
    return second(numbers) == shared(argc + 19) ? 0 : 1;
}
#endif
