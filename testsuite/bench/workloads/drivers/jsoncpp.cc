/* Reads a JSON file with JsonCpp, edits a copy, compares the two and writes both.  */
#include <fstream>
#include <iostream>
#include <json/json.h>

static void edit(Json::Value &value, unsigned &visited)
{
    if (value.isArray() || value.isObject())
        for (Json::Value &part : value)
            edit(part, visited);
    else if (++visited % 7 == 0)
        value = value.isNumeric() ? Json::Value(value.asInt() / 2)
                                  : Json::Value(value.asString() + "!");
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        Json::Value original;
        std::ifstream(argv[i]) >> original;
        Json::Value edited = original;
        std::cout << (edited == original) << '\n';
        unsigned visited = 0;
        edit(edited, visited);
        std::cout << visited << '\n'
                  << Json::FastWriter().write(original) << edited.toStyledString();
    }
}
