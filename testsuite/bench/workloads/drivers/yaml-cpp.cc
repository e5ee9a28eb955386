/* Reads a YAML file with yaml-cpp, walks it, and writes a copy.  */
#include <iostream>
#include <yaml-cpp/yaml.h>

static size_t measure(const YAML::Node &node)
{
    size_t length = node.IsScalar() ? node.Scalar().size() : 0;
    for (const auto &part : node)
        length += node.IsMap() ? measure(part.first) + measure(part.second) : measure(part);
    return length;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const YAML::Node document = YAML::LoadFile(argv[i]);
        std::cout << measure(document) << '\n' << YAML::Dump(YAML::Clone(document)) << '\n';
    }
}
