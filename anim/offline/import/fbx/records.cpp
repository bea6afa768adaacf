#include "import/fbx/records.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <fmt/core.h>
#include <zlib.h>

#include "import/text.h"
#include "sinew/error.h"
#include "sinew/limits.h"

// A binary record starts with the offset of its end, the number and length of its values, and its name. Its children
// follow the values, and a header of zeros closes them. An array starts with its count, its encoding and its length.
namespace sinew::fbx {
namespace {

constexpr std::size_t header_size = 27;
constexpr std::size_t array_header_size = 12;
constexpr int max_depth = 32;

[[noreturn]] void refuse_cut_short() {
    throw Error("it is cut short: a record runs past the end of the file");
}

std::string_view take(std::string_view& rest, std::uint64_t size) {
    if (size > rest.size()) refuse_cut_short();
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
}

template <class Number>
Number load(std::string_view bytes, std::size_t at = 0, std::size_t size = sizeof(Number)) {
    if (at + size > bytes.size()) refuse_cut_short();
    Number value{};
    std::memcpy(&value, &bytes[at], size);
    return value;
}

/// Of a number, or of an array's elements; 0 for a type that is neither.
std::size_t size_of(char type) {
    constexpr std::string_view types = "BbCcYIiFfLlDd";
    constexpr std::string_view sizes = "1111244448888";
    const std::size_t at = types.find(type);
    return at == std::string_view::npos ? 0 : sizes[at] - '0';
}

double binary_number(char type, std::string_view bytes, std::size_t at = 0) {
    switch (type | ' ') {
        case 'y': return load<std::int16_t>(bytes, at);
        case 'i': return load<std::int32_t>(bytes, at);
        case 'l': return static_cast<double>(load<std::int64_t>(bytes, at));
        case 'f': return load<float>(bytes, at);
        case 'd': return load<double>(bytes, at);
        default: return load<std::uint8_t>(bytes, at);
    }
}

bool is_string(char type) {
    return type == 'S' || type == 'R';
}

bool is_array(char type) {
    return type >= 'a' && size_of(type) > 0;
}

/// Of each number in a record's header.
std::size_t header_width(int version) {
    return version >= 7500 ? 8 : 4;
}

Value take_binary_value(std::string_view& rest) {
    const char stored = take(rest, 1).front();
    const char type = stored == 'Z' ? 'C' : stored;  // Both are one byte, and Assimp knows only the second.
    if (is_string(type)) return {type, take(rest, load<std::uint32_t>(take(rest, 4)))};
    if (is_array(type)) return {type, take(rest, array_header_size + load<std::uint32_t>(rest, 8))};
    if (size_of(type) == 0) throw Error("it is damaged: a value has no known type");
    return {type, take(rest, size_of(type))};
}

void read_binary(std::string_view file, std::size_t at, std::size_t width, int depth, Record& parent) {
    if (depth == max_depth) throw Error(fmt::format("its records are nested more than {} deep", max_depth));
    while (at < file.size()) {
        std::string_view rest = file.substr(at);
        const auto end = load<std::uint64_t>(take(rest, width), 0, width);
        if (end == 0) return;
        auto count = load<std::uint64_t>(take(rest, 2 * width), 0, width);
        Record& record = parent.children.emplace_back(Record{take(rest, load<std::uint8_t>(take(rest, 1)))});
        for (; count > 0; --count) record.values.push_back(take_binary_value(rest));
        at = file.size() - rest.size();
        if (end > file.size() || end < at) refuse_cut_short();
        record.has_list = end > at;
        read_binary(file.substr(0, end), at, width, depth + 1, record);
        at = end;
    }
}

void write_binary(const Record& parent, std::size_t width, std::string& out) {
    for (const Record& record : parent.children) {
        const std::size_t start = out.size();
        const auto set_field = [&](std::size_t field, std::uint64_t value) {
            std::memcpy(&out[start + field * width], &value, width);
        };
        out.append(3 * width, '\0').append(1, static_cast<char>(record.name.size())).append(record.name);
        const std::size_t first_value = out.size();
        for (const Value& value : record.values) {
            out += value.type;
            const auto length = static_cast<std::uint32_t>(value.bytes.size());
            if (is_string(value.type)) out.append(reinterpret_cast<const char*>(&length), sizeof length);
            out += value.bytes;
        }
        set_field(1, record.values.size());
        set_field(2, out.size() - first_value);
        if (record.has_list) write_binary(record, width, out);
        set_field(0, out.size());
    }
    out.append(3 * width + 1, '\0');
}

std::string_view take_until(std::string_view& text, std::string_view ends) {
    return take(text, std::min(ends.size() == 1 ? text.find(ends[0]) : text.find_first_of(ends), text.size()));
}

/// Reads up to the brace that closes the list.
void read_text(std::string_view& text, int depth, Record& parent) {
    if (depth == max_depth) throw Error(fmt::format("its records are nested more than {} deep", max_depth));
    std::vector<Record>& records = parent.children;
    const auto add = [&records](char type, std::string_view bytes) {
        if (!records.empty()) records.back().values.push_back({type, bytes});
    };
    while (!text.empty()) {
        const std::string_view word = take_until(text, " \t\r\n,:;{}\"");
        const char separator = text.empty() ? ' ' : take(text, 1).front();
        if (separator == ':') {
            records.push_back({word});
            if (word == "a") add('a', take_until(text, "}"));
        } else if (!word.empty()) {
            add('w', word);
        }
        if (separator == '}') return;
        if (separator == ';') take_until(text, "\r\n");
        if (separator == '{' && !records.empty()) {
            records.back().has_list = true;
            read_text(text, depth + 1, records.back());
        }
        if (separator == '"') {
            add('S', take_until(text, "\""));
            take(text, 1);
        }
    }
    if (depth > 0) refuse_cut_short();
}

void write_text(const Record& parent, std::string& out) {
    for (const Record& record : parent.children) {
        out.append(record.name).append(": ");
        for (const Value& value : record.values) {
            const char* quote = value.type == 'S' ? "\"" : "";
            out.append(&value == record.values.data() ? "" : ",").append(quote).append(value.bytes).append(quote);
        }
        if (record.has_list) {
            write_text(record, out.append(" {\n"));
            out += '}';
        }
        out += '\n';
    }
}

int text_version(std::string_view text) {
    constexpr std::string_view label = "FBXVersion:";
    const std::size_t at = text.substr(0, 1 << 16).find(label);
    if (at == std::string_view::npos) throw Error("it is not an FBX file, or is cut short: it has no header");
    text.remove_prefix(at + label.size());
    return static_cast<int>(std::clamp(to_number(take_word(text)).value_or(0.0), 0.0, 1e6));
}

}  // namespace

const Record& Record::child(std::string_view child_name) const {
    static const Record missing;
    const auto found = std::ranges::find(children, child_name, &Record::name);
    return found == children.end() ? missing : *found;
}

std::string Record::text(std::size_t index) const {
    if (index >= values.size()) return {};
    const auto [type, bytes] = values[index];
    if (type == 'L') return std::to_string(load<std::int64_t>(bytes));
    return type == 'I' ? std::to_string(load<std::int32_t>(bytes)) : std::string(bytes);
}

double Record::number(std::size_t index, double fallback) const {
    if (index >= values.size()) return fallback;
    const auto [type, bytes] = values[index];
    if (type == 'w') return to_number(bytes).value_or(fallback);
    return size_of(type) > 0 && !is_array(type) ? binary_number(type, bytes) : fallback;
}

std::vector<double> Record::numbers() const {
    std::vector<double> result;
    if (const Record& list = child("a"); !list.values.empty()) {
        std::string_view rest = list.values.front().bytes;
        for (std::string_view word; !(word = take_word(rest, ", \t\r\n")).empty();) {
            result.push_back(to_number(word).value_or(std::numeric_limits<double>::quiet_NaN()));
        }
    }
    if (values.empty() || !is_array(values.front().type)) return result;

    const char type = values.front().type;
    std::string_view bytes = values.front().bytes;
    const std::size_t count = load<std::uint32_t>(bytes);
    const bool is_deflated = load<std::uint32_t>(bytes, 4) != 0;
    bytes.remove_prefix(array_header_size);
    std::string inflated;
    if (is_deflated && count > 0) {
        if (count * size_of(type) > limits::model_file_bytes) throw Error("an array unpacks to more than 1 GiB");
        inflated.resize(count * size_of(type));
        uLongf size = inflated.size();
        if (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                       bytes.size()) != Z_OK) {
            throw Error(fmt::format("it is damaged: the array {} cannot be unpacked", to_text(name)));
        }
        bytes = inflated;
    }
    if (count * size_of(type) > bytes.size()) refuse_cut_short();
    result.resize(count);
    const std::size_t size = size_of(type);
    for (std::size_t index = 0; index < count; ++index) result[index] = binary_number(type, bytes, index * size);
    return result;
}

File::File(std::string_view bytes) : bytes_(bytes) {
    if (bytes.starts_with("Kaydara FBX Binary")) {
        version_ = load<std::int32_t>(bytes, header_size - 4);
        if (bytes[header_size - 5] == 1)
            throw Error("it is a big-endian FBX, which Assimp cannot read; export it again");
    } else {
        text_ = to_text(bytes);
        version_ = text_version(text_);
    }
    if (version_ < 7100) {
        throw Error(
            fmt::format("it is an old FBX (version {}); export it again as FBX 2011 (7100) or later", version_));
    }
    if (is_binary()) {
        read_binary(bytes, header_size, header_width(version_), 0, root_);
    } else {
        std::string_view rest = text_;
        read_text(rest, 0, root_);
    }
}

Value File::name_value(std::string_view object_class, std::string_view name) {
    return {'S', new_names_.emplace_back(is_binary() ? fmt::format("{}{}\1{}", name, '\0', object_class)
                                                     : fmt::format("{}::{}", object_class, name))};
}

std::string File::encode(const Record& root) const {
    std::string out(is_binary() ? bytes_.substr(0, header_size) : "; FBX\n");
    if (is_binary()) {
        write_binary(root, header_width(version_), out);
    } else {
        write_text(root, out);
    }
    return out;
}

}  // namespace sinew::fbx
