/* Containers, algorithms and exceptions of the standard library, whose templates count as well.
   { dg-final-generate { check-entry "look_up(int)" 300 } } */
#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

volatile int found, absent;
std::vector<std::string> words;

__attribute__((noipa)) void look_up(int n)
{
    std::string word = words.at(n) + " is too long to be kept inside the string";
    if (word[0] == '1')
        found++; // count(111)
}

int main()
{
    for (int n = 0; n < 200; n++)
        words.push_back(std::to_string(n));
    std::reverse(words.begin(), words.end());
    std::function<void(int)> visit = look_up;
    for (int n = 0; n < 300; n++)
        try {
            visit(n);
        } catch (const std::out_of_range &) {
            if (n % 2)
                absent++; // count(50)
        }
    return found != 111 || absent != 50;
}
