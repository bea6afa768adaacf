#include "import/formats/gltf_file.h"

#include <cstring>

#include <fmt/core.h>

#include "data/limits.h"
#include "import/text.h"
#include "platform/files.h"
#include "sinew/error.h"

namespace sinew {
namespace {

using Json = nlohmann::json;

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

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

std::string from_base64(std::string_view text) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> digits{};
    digits.fill(-1);
    for (int digit = 0; digit < 64; ++digit) digits[static_cast<unsigned char>(alphabet[digit])] = digit;
    std::string bytes;
    unsigned bits = 0;
    int held = 0;
    for (const unsigned char letter : text) {
        if (digits[letter] < 0) continue;
        bits = bits << 6 | digits[letter];
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

void append_number(std::string& bytes, std::size_t number) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
}

}  // namespace

GltfFile::GltfFile(std::string_view bytes, std::filesystem::path folder)
    : folder_(std::move(folder)), is_binary_(bytes.starts_with("glTF")) {
    std::string_view text = bytes;
    if (is_binary_) {
        std::string_view rest = text.substr(std::min(text.size(), header_size));
        text = take_chunk(rest);
        if (rest.size() >= chunk_header_size) binary_chunk_ = take_chunk(rest);
    }
    try {
        json = Json::parse(to_utf8(text));
    } catch (const Json::parse_error& error) {
        if (error.byte >= text.size()) throw Error("it is cut short: its JSON does not end");
        throw Error(fmt::format("its JSON is damaged at line {}",
                                std::count(text.begin(), text.begin() + error.byte, '\n') + 1));
    }
    if (!json.is_object()) throw Error("its JSON is not a glTF scene");

    // Assimp takes a URI for a path, and does not decode it.
    for (Json& entry : json["buffers"]) {
        const std::string uri = entry.value("uri", "data:");
        std::error_code ignored;
        if (uri.starts_with("data:") || std::filesystem::exists(folder_ / uri, ignored)) continue;
        entry["uri"] = without_percent_codes(uri);
    }
}

void GltfFile::check_buffers() const {
    for (const Json& entry : json.at("buffers")) {
        const std::string uri = entry.value("uri", "data:");
        if (uri.starts_with("data:")) continue;
        std::error_code error;
        const std::uintmax_t size = std::filesystem::file_size(folder_ / uri, error);
        const auto wanted = entry.value("byteLength", std::uintmax_t{0});
        if (error) throw Error(fmt::format("its buffer \"{}\" is missing", uri));
        if (size >= wanted) continue;
        throw Error(fmt::format("its buffer \"{}\" has {} of {}: it is cut short, or a Git LFS pointer", uri, size,
                                counted(wanted, "byte")));
    }
}

const std::string& GltfFile::buffer(std::size_t index) {
    if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
    const Json& entry = json.at("buffers").at(index);
    if (!entry.contains("uri")) return binary_chunk_;
    const auto& uri = entry.at("uri").get_ref<const std::string&>();
    return buffers_[index] = uri.starts_with("data:") ? from_base64(std::string_view(uri).substr(uri.find(',') + 1))
                                                      : read_file(folder_ / uri, limits::model_file_bytes);
}

std::vector<double> GltfFile::read(const Json& source, int component_type, std::size_t count, std::size_t width) {
    if (count > limits::decoded_clip_bytes / (sizeof(float) * width)) {
        throw Error(fmt::format("a track has {} keys, past the limit of {} MiB for a clip", count,
                                limits::decoded_clip_bytes / limits::mebibyte));
    }
    if (!source.contains("bufferView") || count == 0) return std::vector<double>(count * width);
    const Component component = component_of(component_type);
    const Json& view = json.at("bufferViews").at(source.at("bufferView").get<std::size_t>());
    const std::string& bytes = buffer(view.at("buffer").get<std::size_t>());
    const std::size_t first = std::size_t{view.value("byteOffset", 0U)} + source.value("byteOffset", 0U);
    const std::size_t stride = std::max<std::size_t>(view.value("byteStride", 0U), width * component.size);
    if (first + (count - 1) * stride + width * component.size > bytes.size()) {
        throw Error("it is damaged or cut short: an animation's keys run past the end of their buffer");
    }
    std::vector<double> values(count * width);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = component.read(&bytes[first + index / width * stride + index % width * component.size]);
    }
    return values;
}

std::vector<float> GltfFile::numbers(std::size_t index) {
    const Json& accessor = json.at("accessors").at(index);
    const std::string shape = accessor.at("type");
    const std::size_t width = shape == "VEC4" ? 4 : shape == "VEC3" ? 3 : 1;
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
    if (const double full = component_of(type).full; full > 1.0) {
        for (double& value : values) value = std::max(value / full, -1.0);
    }
    return {values.begin(), values.end()};
}

std::string GltfFile::to_bytes() const {
    std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (is_binary_) return make_glb(std::move(text), binary_chunk_);
    return text;
}

std::string make_glb(std::string json, std::string_view binary) {
    json.append(-json.size() % 4, ' ');
    const std::size_t padding = -binary.size() % 4;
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

}  // namespace sinew
