#pragma once

#include <climits>
#include <filesystem>
#include <fstream>
#include <vector>

namespace sinew {

/// For stb, whose own readers open only ANSI paths on Windows. Empty if it cannot be read, or is too long for stb.
[[nodiscard]] inline std::vector<unsigned char> read_bytes(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    std::vector<unsigned char> bytes(error || size > INT_MAX ? 0 : size);
    bytes.resize(
        std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).gcount());
    return bytes;
}

}  // namespace sinew
