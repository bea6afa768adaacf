#include "import/formats/fbx_takes.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "import/formats/fbx_records.h"

namespace sinew {
namespace {

constexpr std::int64_t ticks_per_second = 46'186'158'000;
constexpr std::int64_t earliest_second = -100'000;
constexpr std::int64_t widened_length = 1'000'000;  // Seconds; each take adds its number.

/// The number that ends a property's record.
struct TimeField {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::int64_t ticks = 0;

    [[nodiscard]] double seconds() const { return static_cast<double>(ticks) / ticks_per_second; }
};

/// After a property's name come three strings, each an 'S' and a length, and then an 'L' and the number.
std::optional<TimeField> binary_field(std::string_view bytes, std::size_t at) {
    for (int string = 0; string < 3; ++string) {
        std::uint32_t length = 0;
        if (at + 1 + sizeof length > bytes.size() || bytes[at] != 'S') return std::nullopt;
        std::memcpy(&length, &bytes[at + 1], sizeof length);
        at += 1 + sizeof length + length;
    }
    TimeField field{at + 1, sizeof(std::int64_t)};
    if (field.offset + field.size > bytes.size() || bytes[at] != 'L') return std::nullopt;
    std::memcpy(&field.ticks, &bytes[field.offset], field.size);
    return field;
}

std::optional<TimeField> text_field(std::string_view bytes, std::size_t at) {
    const std::string_view line = bytes.substr(at, 128).substr(0, bytes.substr(at, 128).find('\n'));
    if (!line.starts_with('"') || line.find("KTime") == std::string_view::npos) return std::nullopt;
    const std::size_t first = line.find_first_not_of(" \t", line.rfind(',') + 1);
    if (first == std::string_view::npos) return std::nullopt;
    TimeField field{at + first};
    const std::from_chars_result read = std::from_chars(&line[first], line.data() + line.size(), field.ticks);
    field.size = read.ptr - &line[first];
    return read.ec == std::errc() ? std::optional(field) : std::nullopt;
}

}  // namespace

TakeRanges::TakeRanges(std::string& bytes) {
    constexpr std::string_view start_name = "LocalStart";
    constexpr std::string_view stop_name = "LocalStop";
    constexpr std::size_t record_length = 100;  // A take's start, unless it is 0, is the record before its stop.
    const bool is_binary = is_binary_fbx(bytes);
    const auto field_at = is_binary ? binary_field : text_field;

    std::string widened;
    std::size_t copied = 0;
    const auto replace = [&](const TimeField& field, std::int64_t seconds) {
        const std::int64_t ticks = seconds * ticks_per_second;
        widened.append(bytes, copied, field.offset - copied);
        widened += is_binary ? std::string(reinterpret_cast<const char*>(&ticks), sizeof ticks) : std::to_string(ticks);
        copied = field.offset + field.size;
    };

    for (std::size_t at = bytes.find(stop_name); at != std::string_view::npos;
         at = bytes.find(stop_name, std::max(at + 1, copied))) {
        const std::optional<TimeField> stop = field_at(bytes, at + stop_name.size());
        if (!stop) continue;
        const std::size_t from = std::max(copied, at - std::min(at, record_length));
        const std::size_t start_at = std::string_view(bytes).substr(from, at - from).rfind(start_name);
        std::optional<TimeField> start;
        if (start_at != std::string_view::npos)
            start = field_at(std::string_view(bytes).substr(0, at), from + start_at + start_name.size());
        const double first = start ? start->seconds() : 0.0;
        if (first == 0.0 && stop->ticks == 0) continue;

        const std::int64_t origin = start ? earliest_second : 0;
        if (start) replace(*start, origin);
        replace(*stop, origin + widened_length + static_cast<std::int64_t>(ranges_.size()));
        ranges_.push_back({first - static_cast<double>(origin), stop->seconds() - first});
    }
    bytes = std::move(widened.append(bytes, copied));
}

std::optional<TakeRanges::Range> TakeRanges::find(double widened_seconds) const {
    const double take = std::round(widened_seconds) - widened_length;
    if (!(take >= 0.0 && take < static_cast<double>(ranges_.size()))) return std::nullopt;
    return ranges_[static_cast<std::size_t>(take)];
}

}  // namespace sinew
