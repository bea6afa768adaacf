#include "import/formats/fbx_records.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <fmt/core.h>

namespace sinew {
namespace {

constexpr std::size_t deepest = 16;
constexpr std::size_t longest_text = 1024;  // Longer ones are embedded files.

/// A binary file writes "Model::Hips" as "Hips", two control codes and "Model".
std::string with_class_first(std::string_view text) {
    const std::size_t split = text.find(std::string_view("\0\1", 2));
    if (split == std::string_view::npos) return std::string(text);
    return fmt::format("{}::{}", text.substr(split + 2), text.substr(0, split));
}

/// Up to the first that is not a plain number or a string.
std::vector<std::string> binary_values(std::string_view rest) {
    std::vector<std::string> values;
    const auto take = [&rest]<class Number>(Number value) {
        const std::size_t size = std::min(sizeof value, rest.size());
        std::memcpy(&value, rest.data(), size);
        rest.remove_prefix(size);
        return value;
    };
    while (!rest.empty()) {
        switch (take(char{})) {
            case 'I': values.push_back(std::to_string(take(std::int32_t{}))); break;
            case 'L': values.push_back(std::to_string(take(std::int64_t{}))); break;
            case 'F': values.push_back(fmt::format("{}", take(float{}))); break;
            case 'D': values.push_back(fmt::format("{}", take(double{}))); break;
            case 'S': {
                const std::size_t length = take(std::uint32_t{});
                values.push_back(with_class_first(rest.substr(0, std::min(length, longest_text))));
                rest.remove_prefix(std::min(length, rest.size()));
                break;
            }
            default: return values;
        }
    }
    return values;
}

std::vector<FbxRecord> binary_records(const BinaryFbx& file, std::size_t at, std::size_t limit, std::size_t depth) {
    std::vector<FbxRecord> records;
    while (const auto record = depth < deepest ? file.record_at(at, limit) : std::nullopt) {
        records.push_back({std::string(record->name),
                           binary_values(file.bytes.substr(record->properties, record->children - record->properties)),
                           binary_records(file, record->children, record->end, depth + 1)});
        at = record->end;
    }
    return records;
}

/// Removes and gives what comes before the first of `ends`.
std::string_view take_until(std::string_view& text, std::string_view ends) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    return taken;
}

/// Reads up to the brace that closes the list.
std::vector<FbxRecord> text_records(std::string_view& text, std::size_t depth) {
    constexpr std::string_view separators = " \t\r\n,:;{}\"";
    std::vector<FbxRecord> records;
    const auto add_value = [&records](std::string_view value) {
        if (!records.empty()) records.back().values.emplace_back(value.substr(0, longest_text));
    };
    while (!text.empty() && depth < deepest) {
        if (const std::string_view word = take_until(text, separators); text.starts_with(':') && word == "a") {
            text.remove_prefix(std::min(text.find('}'), text.size()));
        } else if (text.starts_with(':')) {
            records.push_back({std::string(word)});
        } else if (!word.empty()) {
            add_value(word);
        }
        if (text.empty()) break;
        const char separator = text.front();
        text.remove_prefix(1);
        if (separator == '}') break;
        if (separator == ';') take_until(text, "\n");
        if (separator == '{' && !records.empty()) records.back().children = text_records(text, depth + 1);
        if (separator == '"') {
            add_value(take_until(text, "\""));
            if (!text.empty()) text.remove_prefix(1);
        }
    }
    return records;
}

}  // namespace

bool is_binary_fbx(std::string_view bytes) noexcept {
    return bytes.starts_with("Kaydara FBX Binary");
}

std::uint64_t BinaryFbx::number(std::size_t at, std::size_t size) const {
    std::uint64_t value = 0;
    if (at + size <= bytes.size()) std::memcpy(&value, &bytes[at], size);
    return value;
}

std::optional<BinaryFbx::Record> BinaryFbx::record_at(std::size_t at, std::size_t limit) const {
    const std::size_t name = at + 3 * width + 1;
    Record record{name + number(name - 1, 1), 0, number(at, width)};
    const std::uint64_t length = number(at + 2 * width, width);
    if (record.end > limit || record.properties > record.end || length > record.end - record.properties)
        return std::nullopt;
    record.children = record.properties + length;
    record.name = bytes.substr(name, record.properties - name);
    return record;
}

const FbxRecord& FbxRecord::child(std::string_view child_name) const {
    static const FbxRecord missing;
    const auto found = std::ranges::find(children, child_name, &FbxRecord::name);
    return found == children.end() ? missing : *found;
}

std::string FbxRecord::text(std::size_t index) const {
    return index < values.size() ? values[index] : std::string();
}

float FbxRecord::number(std::size_t index) const {
    const std::string digits = text(index);
    float value = 0.0f;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

float FbxRecord::property(std::string_view property_name, std::size_t index) const {
    constexpr std::size_t labels = 4;  // Its name, two types and its flags.
    for (const FbxRecord& entry : child("Properties70").children) {
        if (entry.text(0) == property_name) return entry.number(labels + index);
    }
    return 0.0f;
}

FbxRecord read_fbx_records(std::string_view bytes) {
    if (!is_binary_fbx(bytes)) return {.children = text_records(bytes, 0)};
    return {.children = binary_records(BinaryFbx(bytes), BinaryFbx::first_record, bytes.size(), 0)};
}

}  // namespace sinew
