#include "export/glb_writer.h"

#include <limits>

#include "import/glb.h"
#include "sinew/error.h"

namespace sinew {
namespace {

/// Readers need the bounds of positions and key times.
void set_bounds(GltfJson& accessor, std::span<const float> numbers, std::size_t width, bool includes_zero) {
    std::vector<float> least(width, includes_zero ? 0.0f : std::numeric_limits<float>::max());
    std::vector<float> most(width, -least.front());
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        least[at % width] = std::min(least[at % width], numbers[at]);
        most[at % width] = std::max(most[at % width], numbers[at]);
    }
    accessor["min"] = least;
    accessor["max"] = most;
}

}  // namespace

std::size_t GlbWriter::add(const char* list, GltfJson entry) {
    json[list].push_back(std::move(entry));
    return json[list].size() - 1;
}

std::size_t GlbWriter::add_view(std::span<const std::byte> bytes, Use use) {
    buffer_.append(gltf::padding_after(buffer_.size()), '\0');
    GltfJson view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (use != Use::other) view["target"] = static_cast<int>(use);
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return add("bufferViews", std::move(view));
}

std::size_t GlbWriter::add_accessor(std::size_t view, int component_type, std::size_t count, std::size_t width) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    return add("accessors",
               {{"bufferView", view}, {"componentType", component_type}, {"count", count}, {"type", type}});
}

std::size_t GlbWriter::add_floats(std::span<const float> numbers, std::size_t width, Use use) {
    const std::size_t index =
        add_accessor(add_view(std::as_bytes(numbers), use), gltf::float_type, numbers.size() / width, width);
    if (width == 1 || (width == 3 && use == Use::vertices)) set_bounds(json["accessors"][index], numbers, width, false);
    return index;
}

std::size_t GlbWriter::add_integers(std::span<const std::uint16_t> numbers, std::size_t width, Use use) {
    return add_accessor(add_view(std::as_bytes(numbers), use), gltf::short_type, numbers.size() / width, width);
}

std::size_t GlbWriter::add_integers(std::span<const std::uint32_t> numbers, std::size_t width, Use use) {
    return add_accessor(add_view(std::as_bytes(numbers), use), gltf::integer_type, numbers.size() / width, width);
}

std::size_t GlbWriter::add_sparse(std::span<const std::uint32_t> places, std::span<const float> vectors,
                                  std::size_t count) {
    GltfJson accessor{{"componentType", gltf::float_type}, {"count", count}, {"type", "VEC3"}};
    accessor["sparse"]["count"] = places.size();
    accessor["sparse"]["indices"] = {{"bufferView", add_view(std::as_bytes(places))},
                                     {"componentType", gltf::integer_type}};
    accessor["sparse"]["values"]["bufferView"] = add_view(std::as_bytes(vectors));
    set_bounds(accessor, vectors, 3, places.size() < count);
    return add("accessors", std::move(accessor));
}

std::string GlbWriter::finish() && {
    add("buffers", {{"byteLength", buffer_.size()}});
    std::string bytes = gltf::make_glb(json.dump(-1, ' ', false, GltfJson::error_handler_t::replace), buffer_);
    if (bytes.size() > std::numeric_limits<std::uint32_t>::max())
        throw Error("the export would pass glTF's limit of 4 GiB");
    return bytes;
}

}  // namespace sinew
