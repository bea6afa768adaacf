#include "import/gltf/file.h"

#include <cstring>

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include "import/text.h"
#include "sinew/error.h"
#include "sinew/files.h"
#include "sinew/limits.h"

namespace sinew::gltf {
namespace {

template <class Number>
double number_at(const char* bytes) {
    Number value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
}

struct Component {
    std::size_t size;
    double full;  ///< What a normalised 1 is stored as.
    double (*read)(const char*);
};

Component component_of(int type) {
    switch (type) {
        case 5120: return {1, 127.0, number_at<std::int8_t>};
        case 5121: return {1, 255.0, number_at<std::uint8_t>};
        case 5122: return {2, 32767.0, number_at<std::int16_t>};
        case 5123: return {2, 65535.0, number_at<std::uint16_t>};
        case 5125: return {4, 1.0, number_at<std::uint32_t>};
        case 5126: return {4, 1.0, number_at<float>};
        default: throw Error(fmt::format("an accessor has the unknown component type {}", type));
    }
}

std::string_view take_chunk(std::string_view& rest) {
    if (rest.size() < chunk_header_size) throw Error("it is cut short");
    const auto size = static_cast<std::size_t>(number_at<std::uint32_t>(rest.data()));
    if (size > rest.size() - chunk_header_size) {
        throw Error(
            fmt::format("it is cut short, by {} or more", counted(size + chunk_header_size - rest.size(), "byte")));
    }
    const std::string_view chunk = rest.substr(chunk_header_size, size);
    rest.remove_prefix(chunk_header_size + size);
    return chunk;
}

std::string_view part_of(std::string_view buffer, const Json& view) {
    const auto offset = view.value("byteOffset", std::size_t{0});
    if (offset > buffer.size())
        throw Error("it is damaged or cut short: a buffer view lies past the end of its buffer");
    return buffer.substr(offset, view.at("byteLength").get<std::size_t>());
}

std::string unpack_meshopt(std::string_view packed, const Json& settings) {
    const std::size_t count = settings.at("count");
    const std::size_t stride = settings.at("byteStride");
    const std::string mode = settings.at("mode");
    const std::string filter = settings.value("filter", "NONE");
    // The decoders assert on what the extension forbids.
    const bool fits_mode = mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0
                                                : (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
    const bool fits_filter = filter == "NONE" || (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) ||
                             (filter == "QUATERNION" && stride == 8) || (filter == "EXPONENTIAL" && stride % 4 == 0);
    if (!fits_mode || !fits_filter || count > limits::model_file_bytes / stride) {
        throw Error(
            fmt::format("a meshopt buffer view ({}, filter {}) has settings that Sinew cannot unpack", mode, filter));
    }
    std::string bytes(count * stride, '\0');
    int (*decode)(void*, size_t, size_t, const unsigned char*, size_t) = meshopt_decodeIndexBuffer;
    if (mode == "ATTRIBUTES") decode = meshopt_decodeVertexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0)
        throw Error(
            "a meshopt buffer view cannot be unpacked: it is cut short, or newer than this build's meshoptimizer");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

}  // namespace

std::string data_of(std::string_view uri) {
    // The decoder knows only a few media types, and any will do.
    const std::string usual = "data:application/octet-stream;base64," + std::string(uri.substr(uri.find(',') + 1));
    std::vector<unsigned char> bytes;
    std::string type;
    tinygltf::DecodeDataURI(&bytes, type, usual, 0, false);
    return {bytes.begin(), bytes.end()};
}

File::File(std::string_view bytes, std::filesystem::path folder) : folder_(std::move(folder)) {
    if (bytes.starts_with("glTF")) {
        if (bytes.size() >= header_size && number_at<std::uint32_t>(&bytes[4]) == 1.0)
            throw Error("it is glTF 1; export it again as glTF 2");
        std::string_view rest = bytes.substr(std::min(bytes.size(), header_size));
        bytes = take_chunk(rest);
        if (rest.size() >= chunk_header_size) binary_chunk_ = take_chunk(rest);
    }
    const std::string text = to_text(bytes);
    try {
        json = Json::parse(text);
    } catch (const Json::parse_error& error) {
        if (error.byte >= text.size()) throw Error("it is cut short: its JSON does not end");
        throw Error(
            fmt::format("its JSON is damaged at line {}", std::ranges::count(text.substr(0, error.byte), '\n') + 1));
    }
    if (!json.is_object()) throw Error("its JSON is not a glTF scene");
}

std::string_view File::buffer(std::size_t index) {
    if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
    const Json& entry = json.at("buffers").at(index);
    if (!entry.contains("uri")) return binary_chunk_;
    const auto& uri = entry.at("uri").get_ref<const std::string&>();
    if (uri.starts_with("data:")) return buffers_[index] = data_of(uri);

    // Not every exporter encodes its URIs.
    std::filesystem::path path = find_path(folder_, uri);
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) path = find_path(folder_, from_uri(uri));
    if (!std::filesystem::exists(path, ignored)) throw Error(fmt::format("its buffer \"{}\" is missing", uri));
    buffer_files.push_back(path.string());
    const std::string& bytes = buffers_[index] = read_file(path, limits::model_file_bytes);
    if (const auto wanted = entry.value("byteLength", std::size_t{0}); bytes.size() < wanted) {
        throw Error(fmt::format("its buffer \"{}\" has {} of {}: it is cut short, or a Git LFS pointer", uri,
                                bytes.size(), counted(wanted, "byte")));
    }
    return bytes;
}

std::string_view File::view(std::size_t index) {
    if (const auto known = unpacked_views_.find(index); known != unpacked_views_.end()) return known->second;
    const Json& entry = json.at("bufferViews").at(index);
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        if (!entry.contains("extensions") || !entry.at("extensions").contains(name)) continue;
        const Json& packing = entry.at("extensions").at(name);
        return unpacked_views_[index] = unpack_meshopt(part_of(buffer(packing.at("buffer")), packing), packing);
    }
    return part_of(buffer(entry.at("buffer")), entry);
}

std::vector<double> File::read(const Json& source, int component_type, std::size_t count, std::size_t width) {
    if (count > limits::decoded_clip_bytes / (sizeof(float) * width)) {
        throw Error(fmt::format("an accessor has {} elements, past the limit of {} MiB", count,
                                limits::decoded_clip_bytes / limits::mebibyte));
    }
    if (!source.contains("bufferView") || count == 0) return std::vector<double>(count * width);
    const Component component = component_of(component_type);
    const std::size_t index = source.at("bufferView");
    const std::string_view bytes = view(index);
    const std::size_t first = source.value("byteOffset", 0U);
    const std::size_t stride =
        std::max<std::size_t>(json.at("bufferViews").at(index).value("byteStride", 0U), width * component.size);
    if (first + (count - 1) * stride + width * component.size > bytes.size()) {
        throw Error("it is damaged or cut short: an accessor runs past the end of its buffer view");
    }
    std::vector<double> values;
    values.reserve(count * width);
    for (std::size_t element = 0; element < count; ++element) {
        for (std::size_t part = 0; part < width; ++part)
            values.push_back(component.read(&bytes[first + element * stride + part * component.size]));
    }
    return values;
}

std::vector<double> File::numbers(std::size_t index, bool is_normalised) {
    const Json& accessor = json.at("accessors").at(index);
    const std::string shape = accessor.at("type");
    const std::size_t width = shape == "MAT4"   ? 16
                              : shape == "VEC4" ? 4
                              : shape == "VEC3" ? 3
                              : shape == "VEC2" ? 2
                                                : 1;
    const int type = accessor.at("componentType");
    std::vector<double> values = read(accessor, type, accessor.at("count"), width);

    if (const auto sparse = accessor.find("sparse"); sparse != accessor.end()) {
        const Json& indices = sparse->at("indices");
        const std::vector<double> places = read(indices, indices.at("componentType"), sparse->at("count"), 1);
        const std::vector<double> changes = read(sparse->at("values"), type, places.size(), width);
        for (std::size_t at = 0; at < changes.size(); ++at) {
            const double place = places[at / width] * static_cast<double>(width) + static_cast<double>(at % width);
            if (place >= 0.0 && place < static_cast<double>(values.size()))
                values[static_cast<std::size_t>(place)] = changes[at];
        }
    }
    const double full = component_of(type).full;
    if (full > 1.0 && (is_normalised || accessor.value("normalized", false))) {
        for (double& value : values) value = std::max(value / full, -1.0);
    }
    return values;
}

}  // namespace sinew::gltf
