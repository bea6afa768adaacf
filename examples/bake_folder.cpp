// An asset pipeline's step: bake_folder my-folder/ hero.sinew
#include <array>
#include <iostream>

#include <sinew/build.h>

int main(int argc, char** argv) try {
    if (argc != 3) throw std::invalid_argument("usage: bake_folder INPUT OUTPUT.sinew");
    sinew::bake_pack(std::array<std::filesystem::path, 1>{argv[1]}, argv[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
