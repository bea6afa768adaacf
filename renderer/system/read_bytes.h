#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

namespace sinew {

/// Empty if it cannot be read. stb's own readers open only ANSI paths on Windows.
[[nodiscard]] inline std::vector<unsigned char> read_bytes(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace sinew
