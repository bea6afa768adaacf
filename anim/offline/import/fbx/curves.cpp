#include "import/fbx/curves.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "sinew/error.h"

// Autodesk does not publish how automatic tangents are found. The rules here are those that the ufbx project worked
// out from Maya's and MotionBuilder's exports.
namespace sinew::fbx {
namespace {

enum KeyFlag : std::uint32_t {
    constant = 0x2,
    cubic = 0x8,
    takes_next = 0x100,  // With `constant`.
    tcb = 0x200,
    user_tangent = 0x400,
    clamped = 0x1000,
    time_independent = 0x2000,
    never_overshoots = 0x4000,
    weighted_out = 0x1000000,
    weighted_next_in = 0x2000000,
};

/// What a run of keys shares. It describes the segment that leaves each key: both of its ends.
struct Attributes {
    std::uint32_t flags = 0;

    /// The slope out of this key, the slope into the next, and the two handles' lengths packed together. For an
    /// automatic tangent the slopes are biases, and for a TCB key the three are tension, continuity and bias.
    std::array<float, 3> data{};

    [[nodiscard]] bool has(KeyFlag flag) const { return (flags & flag) != 0; }
    [[nodiscard]] bool is_cubic() const { return has(cubic) && !has(constant); }

    /// As a share of the segment.
    [[nodiscard]] double handle_length(KeyFlag side) const {
        if (!is_cubic() || !has(side)) return 1.0 / 3.0;
        const auto packed = std::bit_cast<std::uint32_t>(data[2]);
        return 1e-4 * (side == weighted_out ? packed & 0xFFFF : packed >> 16);
    }
};

/// The segment on one side of a key. Its `seconds` are 0 where there is none.
struct Side {
    double seconds = 0.0;
    double rise = 0.0;
    double handle = 0.0;  ///< The share of it that the key's handle takes.
    double slope = 0.0;   ///< The key's tangent.

    [[nodiscard]] bool exists() const { return seconds > 0.0; }
    [[nodiscard]] double chord() const { return exists() ? rise / seconds : 0.0; }
    [[nodiscard]] glm::vec2 to_handle() const { return {handle * seconds, handle * seconds * slope}; }
};

/// Past 500%, a bias adds a slope of its own.
double bias_push(double bias, double direction) {
    const double excess = std::max(std::abs(bias) / 100.0 - 5.0, 0.0);
    return std::copysign(40.0 * excess * excess, direction);
}

double automatic_slope(const Attributes& key, const Side& in, const Side& out, double bias) {
    if (key.has(clamped) && ((in.exists() && in.rise == 0.0) || (out.exists() && out.rise == 0.0))) return 0.0;
    const double seconds = in.seconds + out.seconds;
    if (!(seconds > 0.0)) return 0.0;
    double slope = (in.rise + out.rise) / seconds;
    const bool is_end = !in.exists() || !out.exists();
    if (is_end && key.has(never_overshoots)) return 0.0;
    if (is_end) return slope + (key.has(time_independent) ? 0.0 : bias_push(bias, bias));

    if (!key.has(time_independent)) {
        slope = 0.5 * (slope + std::lerp(in.chord(), out.chord(), in.seconds / seconds));
        const double pull = (bias > 0.0 ? out.chord() : in.chord()) - slope;
        slope += pull * std::abs(bias) / 100.0 + bias_push(bias, std::abs(pull) > 1e-5 ? pull : bias);
    }
    if (!key.has(never_overshoots)) return slope;
    // Neither handle may pass the value of the key that it points at.
    double steepness = std::abs(slope);
    for (const Side& side : {in, out}) {
        const double limit = side.handle > 0.0 ? std::copysign(1.0, slope) * side.chord() / side.handle : 0.0;
        steepness = std::min(steepness, std::max(limit, 0.0));
    }
    return std::copysign(steepness, slope);
}

/// The slopes start as the file stores them.
void solve_slopes(const Attributes& key, Side& in, Side& out) {
    if (key.has(tcb)) {
        const auto [tension, continuity, bias] = key.data;
        const double scale = (in.exists() && out.exists() ? 0.5 : 1.0) * (1.0 - tension);
        const double behind = scale * (1.0 + bias) * in.chord();
        const double ahead = scale * (1.0 - bias) * out.chord();
        in.slope = behind * (1.0 - continuity) + ahead * (1.0 + continuity);
        out.slope = behind * (1.0 + continuity) + ahead * (1.0 - continuity);
    } else if (!key.has(user_tangent)) {
        const double in_bias = in.exists() ? -in.slope : out.slope;
        const double out_bias = out.exists() ? out.slope : in_bias;
        in.slope = automatic_slope(key, in, out, in_bias);
        out.slope = automatic_slope(key, in, out, out_bias);
    }
}

/// One for each key.
std::vector<Attributes> read_attributes(const File& file, const Record& record, std::size_t keys) {
    const std::vector<double> flags = record.child("KeyAttrFlags").numbers();
    const std::vector<double> data = record.child("KeyAttrDataFloat").numbers();
    const std::vector<double> runs = record.child("KeyAttrRefCount").numbers();
    const auto bits = [](double number) { return static_cast<std::uint32_t>(std::llround(number)); };
    // ASCII files since FBX 2012 print each float's bits as a whole number.
    const bool holds_bits = !file.is_binary() && file.version() >= 7200;
    std::vector<Attributes> attributes;
    attributes.reserve(keys);
    for (std::size_t run = 0; run < std::min({flags.size(), runs.size(), data.size() / 4}); ++run) {
        Attributes shared{bits(flags[run])};
        for (std::size_t index = 0; index < shared.data.size(); ++index) {
            const double number = data[4 * run + index];
            shared.data[index] = holds_bits && number == std::floor(number) ? std::bit_cast<float>(bits(number))
                                                                            : static_cast<float>(number);
        }
        attributes.resize(std::min(attributes.size() + bits(runs[run]), keys), shared);
    }
    attributes.resize(keys, attributes.empty() ? Attributes{} : attributes.back());
    return attributes;
}

KeyCurve::Extrapolation read_extrapolation(const Record& record) {
    using Beyond = KeyCurve::Beyond;
    const Record& type = record.child("Type");
    const char letter = type.values.empty() || type.values[0].bytes.empty() ? 'C' : type.values[0].bytes[0];
    const auto repeats = static_cast<int>(std::llround(record.child("Repetition").number(0, -1.0)));
    switch (letter) {
        case 'K': return {Beyond::slope};
        case 'R': return {Beyond::repeat, repeats};
        case 'A': return {Beyond::repeat_with_offset, repeats};
        case 'M': return {Beyond::mirror, repeats};
        default: return {};
    }
}

}  // namespace

std::optional<KeyCurve> read_curve(const Objects& objects, const Record& record) {
    const std::vector<double> ticks = record.child("KeyTime").numbers();
    const std::vector<double> values = record.child("KeyValueFloat").numbers();
    if (ticks.size() != values.size()) throw Error("it is damaged: a curve has unlike numbers of times and values");
    if (ticks.empty()) return std::nullopt;
    const std::vector<Attributes> attributes = read_attributes(objects.file, record, ticks.size());

    KeyCurve curve{std::vector<KeyCurve::Key>(ticks.size()), read_extrapolation(record.child("Pre-Extrapolation")),
                   read_extrapolation(record.child("Post-Extrapolation"))};
    Side in;
    for (std::size_t index = 0; index < ticks.size(); ++index) {
        const Attributes& own = attributes[index];
        const std::size_t next = std::min(index + 1, ticks.size() - 1);
        Side out{objects.seconds(ticks[next] - ticks[index]), values[next] - values[index],
                 own.handle_length(weighted_out)};
        Side next_in{out.seconds, out.rise, own.handle_length(weighted_next_in)};
        KeyCurve::Key& key = curve.keys[index] = {objects.seconds(ticks[index]), static_cast<float>(values[index])};
        if (own.has(constant)) {
            key.segment = own.has(takes_next) ? KeyCurve::Segment::take_next : KeyCurve::Segment::hold;
        } else if (own.is_cubic()) {
            key.segment = KeyCurve::Segment::bezier;
            out.slope = own.data[0];
            next_in.slope = own.has(tcb) ? 0.0 : own.data[1];
            solve_slopes(own, in, out);
        } else {
            out.slope = next_in.slope = out.chord();
        }
        key.in = in.to_handle();
        key.out = out.to_handle();
        in = next_in;
    }
    return curve;
}

}  // namespace sinew::fbx
