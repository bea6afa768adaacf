#include "import/glb.h"

#include <cstdint>

namespace sinew::gltf {
namespace {

void append_number(std::string& bytes, std::size_t number) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
}

}  // namespace

std::string make_glb(std::string json, std::string_view binary) {
    json.append(padding_after(json.size()), ' ');
    const std::size_t padding = padding_after(binary.size());
    std::string bytes = "glTF";
    append_number(bytes, 2);
    append_number(bytes, header_size + chunk_header_size + json.size() +
                             (binary.empty() ? 0 : chunk_header_size + binary.size() + padding));
    append_number(bytes, json.size());
    bytes.append("JSON").append(json);
    if (binary.empty()) return bytes;
    append_number(bytes, binary.size() + padding);
    bytes.append("BIN").append(1, '\0').append(binary).append(padding, '\0');
    return bytes;
}

}  // namespace sinew::gltf
