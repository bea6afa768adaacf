#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace sinew {

/// A .gltf or .glb file's JSON, and the numbers in its buffers. Errors do not name the file.
class GltfFile {
public:
    GltfFile(std::string_view bytes, std::filesystem::path folder);

    nlohmann::json json;

    /// An accessor's components, element after element, with normalised integers scaled and sparse entries applied.
    [[nodiscard]] std::vector<float> numbers(std::size_t accessor);

    /// Throws Error if a buffer is missing or shorter than the JSON says.
    void check_buffers() const;

    [[nodiscard]] bool is_binary() const noexcept { return is_binary_; }

    /// The file again, with `json` as it now is.
    [[nodiscard]] std::string to_bytes() const;

private:
    const std::string& buffer(std::size_t index);
    std::vector<double> read(const nlohmann::json& source, int component_type, std::size_t count, std::size_t width);

    std::filesystem::path folder_;
    bool is_binary_ = false;
    std::string binary_chunk_;
    std::map<std::size_t, std::string> buffers_;
};

/// A .glb file of these two chunks.
[[nodiscard]] std::string make_glb(std::string json, std::string_view binary);

}  // namespace sinew
