#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>
#include <utility>

#include "core/spec_traits.h"
#include "pack/pack_fields.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

/// The rate of the first node that plays `clip` forwards at a constant one, or 0.
float rate_in(const NodeSpec& node, const std::string& clip) {
    const auto* played = node.as<ClipNodeSpec>();
    if (played && played->clip == clip && played->rate.parameter.empty() && played->rate.value > 0.0f)
        return played->rate.value;
    for (const NodeSpec& child : node.children) {
        if (const float rate = rate_in(child, clip); rate > 0.0f) return rate;
    }
    return 0.0f;
}

/// Packs from release 0.1.0 have their clips' natural rates only in the graph.
void recover_natural_rates(Description& description) {
    for (Clip& clip : description.clips) {
        if (clip.natural_rate > 0.0f) continue;
        const float rate =
            description.graph.layers.empty() ? 0.0f : rate_in(description.graph.layers[0].root, clip.name);
        clip.natural_rate = rate > 0.0f ? rate : 1.0f;
    }
}

/// After its first failure it reads only zeros, and so winds down.
class Decoder {
public:
    explicit Decoder(std::span<const std::uint8_t> bytes)
        : rest_(bytes), memory_left_(4 * bytes.size() + 16 * limits::mebibyte) {}

    template <class T>
    void get(T& out) {
        if constexpr (std::is_same_v<T, bool>) {
            out = take_value<std::uint8_t>() != 0;
        } else if constexpr (is_glm_vector<T>) {
            for (int axis = 0; axis < T::length(); ++axis) get(out[axis]);
        } else if constexpr (std::is_arithmetic_v<T>) {
            out = 0;
            if (const auto bytes = take(sizeof out); !bytes.empty()) std::memcpy(&out, bytes.data(), sizeof out);
            if (!std::isfinite(static_cast<double>(out))) refuse("is not a finite number");
        } else if constexpr (std::is_same_v<T, std::string>) {
            out = take_text();
        } else if constexpr (std::is_enum_v<T>) {
            out = static_cast<T>(take_choice(enum_names(T{})));
        } else if constexpr (std::is_same_v<T, Transform>) {
            for (float* part : floats_of(out)) get(*part);
        } else if constexpr (std::is_same_v<T, std::shared_ptr<const Model>>) {
            out = std::make_shared<Model>(take_value<Model>());
        } else if constexpr (is_optional<T>) {
            out.reset();
            if (take_value<bool>()) get(out.emplace());
        } else if constexpr (is_list<T>) {
            get_list(out);
        } else {
            get_record(out);
        }
    }

    std::optional<std::string> failure;

private:
    void refuse(const std::string& cause) {
        if (!failure) failure = damaged("its field \"" + std::string(field_) + "\" " + cause);
    }

    void lack(std::string_view kind, std::string_view name) {
        if (failure) return;
        failure = "the pack was made by a newer Sinew: it needs the " + std::string(kind) + " \"" + std::string(name) +
                  "\", which this one lacks";
    }

    void require_known(std::span<const std::string> features) {
        for (const std::string& feature : features) {
            if (std::ranges::count(known_features, feature) == 0) lack("feature", feature);
        }
    }

    std::span<const std::uint8_t> take(std::size_t size) {
        if (size > rest_.size()) refuse("is cut short");
        if (failure) return {};
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    template <class T>
    T take_value() {
        T value{};
        get(value);
        return value;
    }

    std::string_view take_text() {
        const std::span<const std::uint8_t> text = take(take_value<std::uint32_t>());
        return {reinterpret_cast<const char*>(text.data()), text.size()};
    }

    std::ptrdiff_t take_choice(std::span<const char* const> names) {
        const std::string_view choice = take_text();
        const auto found = std::find(names.begin(), names.end(), choice);
        if (found == names.end()) lack(field_, choice);
        return failure ? 0 : found - names.begin();
    }

    template <class Item>
    void get_list(std::vector<Item>& out) {
        const std::size_t count = take_value<std::uint32_t>();
        if (count > rest_.size() || count > memory_left_ / sizeof(Item))
            return refuse("claims more items than it holds");
        memory_left_ -= count * sizeof(Item);
        out.clear();
        if constexpr (is_plain_bytes<Item>) {
            const std::span<const std::uint8_t> items = take(count * sizeof(Item));
            out.resize(count);
            if (!items.empty()) std::memcpy(static_cast<void*>(out.data()), items.data(), items.size());
        } else {
            out.reserve(count);
            for (std::size_t item = 0; item < count && !failure; ++item) out.push_back(take_value<Item>());
        }
    }

    /// A field that this release does not know is skipped, and one that is not stored keeps its default.
    template <class Record>
    void get_record(Record& out) {
        if constexpr (std::is_same_v<Record, Clip>) out.natural_rate = 0.0f;
        if (++depth_ > 2 * limits::graph_depth) refuse("is nested too deeply");
        for (auto fields = take_value<std::uint32_t>(); fields > 0 && !failure; --fields) {
            const std::string_view stored = take_text();
            const std::span<const std::uint8_t> value = take(take_value<std::uint32_t>());
            const std::span<const std::uint8_t> after = std::exchange(rest_, value);
            for_each_stored(out, [&](std::string_view name, auto& member) {
                if (name != stored) return;
                const std::string_view outer = std::exchange(field_, name);
                get(member);
                if (!rest_.empty()) refuse("is longer than its value");
                field_ = outer;
            });
            if constexpr (std::is_same_v<Record, PackContents>) require_known(out.features);
            rest_ = after;
        }
        --depth_;
    }

    std::span<const std::uint8_t> rest_;
    std::size_t memory_left_;  ///< So that a small file cannot ask for a great deal.
    std::string_view field_ = "contents";
    int depth_ = 0;
};

}  // namespace

Result<PackContents> decode_contents(std::span<const std::uint8_t> bytes) {
    PackContents contents;
    Decoder decoder(bytes);
    decoder.get(contents);
    if (decoder.failure) return {std::nullopt, *decoder.failure};
    if (contents.samples.size() != contents.description.clips.size())
        return {std::nullopt, damaged("it does not have samples for each clip")};
    recover_natural_rates(contents.description);
    return {std::move(contents)};
}

}  // namespace sinew
