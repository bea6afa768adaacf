#include "import/formats/fbx_shapes.h"

#include <charconv>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "data/limits.h"

namespace sinew {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::size_t most_numbers = 3 * limits::vertices;

/// A binary file is a tree of records. Each starts with the offset of its end, the number and length of its
/// properties, and its name; its children follow the properties, and an empty header closes them.
class BinaryRewriter {
public:
    explicit BinaryRewriter(std::string_view bytes) : bytes_(bytes), width_(number(23, 4) >= 7500 ? 8 : 4) {}

    /// Empty if there is nothing to add, or the file is damaged.
    std::string rewrite() {
        constexpr std::size_t first_record = 27;
        output_ = bytes_.substr(0, first_record);
        copy_records(first_record, bytes_.size(), 0);
        return has_added_ ? std::move(output_) : std::string();
    }

private:
    struct Record {
        std::size_t start = 0;
        std::size_t properties = 0;
        std::size_t children = 0;
        std::size_t end = 0;
        std::string_view name;
    };

    [[nodiscard]] std::uint64_t number(std::size_t at, std::size_t size) const {
        std::uint64_t value = 0;
        if (at + size <= bytes_.size()) std::memcpy(&value, &bytes_[at], size);
        return value;
    }

    [[nodiscard]] std::optional<Record> record_at(std::size_t at, std::size_t limit) const {
        const std::size_t name = at + 3 * width_ + 1;
        Record record{at, name + number(name - 1, 1), 0, number(at, width_)};
        const std::uint64_t length = number(at + 2 * width_, width_);
        if (record.end > limit || record.properties > record.end || length > record.end - record.properties)
            return std::nullopt;
        record.children = record.properties + length;
        record.name = bytes_.substr(name, record.properties - name);
        return record;
    }

    void append(std::uint64_t value, std::size_t size) { output_.append(reinterpret_cast<const char*>(&value), size); }

    void close_record(std::size_t start) {
        const std::uint64_t end = output_.size();
        std::memcpy(&output_[start], &end, width_);
    }

    void append_normals(std::size_t count) {
        constexpr std::string_view name = "Normals";
        constexpr std::size_t array_header = 13;
        const std::size_t start = output_.size();
        for (const std::size_t field : {std::size_t{0}, std::size_t{1}, array_header + count * sizeof(float)})
            append(field, width_);
        append(name.size(), 1);
        output_.append(name).append("f");
        for (const std::size_t field : {count, std::size_t{0}, count * sizeof(float)}) append(field, 4);
        output_.append(count * sizeof(float), '\0');
        close_record(start);
        has_added_ = true;
    }

    /// Only a shape has both "Indexes" and "Vertices".
    void copy_records(std::size_t at, std::size_t limit, int depth) {
        constexpr int deepest = 64;
        bool has_indexes = false;
        bool has_normals = false;
        std::size_t count = 0;
        while (const std::optional<Record> record = depth < deepest ? record_at(at, limit) : std::nullopt) {
            const std::size_t start = output_.size();
            output_ += bytes_.substr(at, record->children - at);
            copy_records(record->children, record->end, depth + 1);
            close_record(start);
            has_indexes = has_indexes || record->name == "Indexes";
            has_normals = has_normals || record->name == "Normals";
            if (record->name == "Vertices") count = number(record->properties + 1, 4);
            at = record->end;
        }
        const bool has_room = count <= most_numbers && output_.size() < limits::model_file_bytes;
        if (has_indexes && !has_normals && count > 0 && has_room) append_normals(count);
        output_ += bytes_.substr(at, limit - at);
    }

    std::string_view bytes_;
    std::size_t width_;
    std::string output_;
    bool has_added_ = false;
};

std::size_t closing_brace(std::string_view text, std::size_t at) {
    for (int depth = 0; (at = text.find_first_of("{}", at)) != nowhere; ++at) {
        depth += text[at] == '{' ? 1 : -1;
        if (depth <= 0) break;
    }
    return at;
}

std::string rewrite_text(std::string_view text) {
    constexpr std::string_view opening = "\"Shape\" {";
    constexpr std::string_view vertices = "Vertices: *";
    std::string output;
    std::size_t copied = 0;
    for (std::size_t at = text.find(opening), end = 0; at != nowhere; at = text.find(opening, end)) {
        end = closing_brace(text, at);
        if (end == nowhere) break;
        const std::string_view shape = text.substr(at, end - at);
        const std::size_t array = shape.find(vertices);
        if (array == nowhere || shape.find("Normals:") != nowhere) continue;
        std::size_t count = 0;
        std::from_chars(shape.data() + array + vertices.size(), shape.data() + shape.size(), count);
        if (count == 0 || count > shape.size()) continue;
        output.append(text.substr(copied, end - copied)).append("\nNormals: *" + std::to_string(count) + " {\na: 0");
        for (std::size_t number = 1; number < count; ++number) output += ",0";
        output += "\n}\n";
        copied = end;
    }
    if (copied > 0) output += text.substr(copied);
    return output;
}

}  // namespace

void supply_shape_normals(std::string& bytes) {
    if (bytes.find("BlendShapeChannel") == nowhere) return;
    std::string rewritten =
        bytes.starts_with("Kaydara FBX Binary") ? BinaryRewriter(bytes).rewrite() : rewrite_text(bytes);
    if (!rewritten.empty()) bytes = std::move(rewritten);
}

}  // namespace sinew
