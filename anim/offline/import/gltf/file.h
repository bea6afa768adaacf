#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "import/glb.h"

namespace sinew::gltf {

using Json = nlohmann::json;

/// The bytes of a `data:` URI.
[[nodiscard]] std::string data_of(std::string_view uri);

/// A .gltf or .glb file's JSON, and the numbers in its buffers. Errors do not name the file.
class File {
public:
    /// `bytes` must outlive it.
    File(std::string_view bytes, std::filesystem::path folder);

    Json json;
    std::vector<std::string> buffer_files;  ///< Those that have been read.

    /// A buffer view's bytes, unpacked if meshoptimizer packed them. They last as long as the file.
    [[nodiscard]] std::string_view view(std::size_t index);

    /// An accessor's components, element after element, with sparse entries applied. Integers are scaled to 1 if the
    /// accessor says so, or if `is_normalised`: weights and rotations must be, whatever the file says.
    [[nodiscard]] std::vector<double> numbers(std::size_t accessor, bool is_normalised);

private:
    std::string_view buffer(std::size_t index);
    std::vector<double> read(const Json& source, int component_type, std::size_t count, std::size_t width);

    std::filesystem::path folder_;
    std::string_view binary_chunk_;
    std::map<std::size_t, std::string> buffers_;
    std::map<std::size_t, std::string> unpacked_views_;
};

}  // namespace sinew::gltf
