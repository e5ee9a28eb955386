/* Puts a JSON file through the main jobs of nlohmann's library, and prints what comes of them.  */
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

using nlohmann::json;

static void edit(json &value, unsigned &visited)
{
    if (value.is_structured())
        for (json &part : value)
            edit(part, visited);
    else if (++visited % 7 == 0)
        value = value.is_number() ? json(value.get<double>() * 1.5) : json::array({value, visited});
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const json original = json::parse(std::ifstream(argv[i]));
        json edited = json::from_cbor(json::to_cbor(original));
        unsigned visited = 0;
        edit(edited, visited);
        const json patch = json::diff(original, edited);
        std::cout << (original.patch(patch) == json::from_msgpack(json::to_msgpack(edited))) << '\n'
                  << original.flatten().size() << '\n'
                  << edited.dump(1) << '\n';
    }
}
