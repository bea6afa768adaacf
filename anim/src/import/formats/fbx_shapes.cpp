#include "import/formats/fbx_shapes.h"

#include <charconv>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "data/limits.h"
#include "import/formats/fbx_records.h"

namespace sinew {
namespace {

constexpr std::size_t most_numbers = 3 * limits::vertices;

class BinaryRewriter {
public:
    explicit BinaryRewriter(std::string_view bytes) : file_(bytes) {}

    /// Empty if there is nothing to add, or the file is damaged.
    std::string rewrite() {
        output_ = file_.bytes.substr(0, BinaryFbx::first_record);
        copy_records(BinaryFbx::first_record, file_.bytes.size(), 0);
        return has_added_ ? std::move(output_) : std::string();
    }

private:
    void append(std::uint64_t value, std::size_t size) { output_.append(reinterpret_cast<const char*>(&value), size); }

    void close_record(std::size_t start) {
        const std::uint64_t end = output_.size();
        std::memcpy(&output_[start], &end, file_.width);
    }

    void append_normals(std::size_t count) {
        constexpr std::string_view name = "Normals";
        constexpr std::size_t array_header = 13;
        const std::size_t start = output_.size();
        for (const std::size_t field : {std::size_t{0}, std::size_t{1}, array_header + count * sizeof(float)})
            append(field, file_.width);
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
        while (const auto record = depth < deepest ? file_.record_at(at, limit) : std::nullopt) {
            const std::size_t start = output_.size();
            output_ += file_.bytes.substr(at, record->children - at);
            copy_records(record->children, record->end, depth + 1);
            close_record(start);
            has_indexes = has_indexes || record->name == "Indexes";
            has_normals = has_normals || record->name == "Normals";
            if (record->name == "Vertices") count = file_.number(record->properties + 1, 4);
            at = record->end;
        }
        const bool has_room = count <= most_numbers && output_.size() < limits::model_file_bytes;
        if (has_indexes && !has_normals && count > 0 && has_room) append_normals(count);
        output_ += file_.bytes.substr(at, limit - at);
    }

    BinaryFbx file_;
    std::string output_;
    bool has_added_ = false;
};

std::size_t closing_brace(std::string_view text, std::size_t at) {
    for (int depth = 0; (at = text.find_first_of("{}", at)) != std::string_view::npos; ++at) {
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
    for (std::size_t at = text.find(opening), end = 0; at != std::string_view::npos; at = text.find(opening, end)) {
        end = closing_brace(text, at);
        if (end == std::string_view::npos) break;
        const std::string_view shape = text.substr(at, end - at);
        const std::size_t array = shape.find(vertices);
        if (array == std::string_view::npos || shape.find("Normals:") != std::string_view::npos) continue;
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
    if (bytes.find("BlendShapeChannel") == std::string_view::npos) return;
    std::string rewritten = is_binary_fbx(bytes) ? BinaryRewriter(bytes).rewrite() : rewrite_text(bytes);
    if (!rewritten.empty()) bytes = std::move(rewritten);
}

}  // namespace sinew
