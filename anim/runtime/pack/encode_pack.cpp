#include <algorithm>
#include <cstring>
#include <limits>
#include <set>
#include <string_view>

#include "core/checksum.h"
#include "core/failure.h"
#include "core/spec_traits.h"
#include "pack/pack_fields.h"

namespace sinew {
namespace {

class Encoder {
public:
    Bytes bytes;

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            bytes.push_back(value ? 1 : 0);
        } else if constexpr (is_plain_bytes<T>) {
            put_bytes(&value, sizeof value);
        } else if constexpr (is_any_of<T, std::string, std::string_view>) {
            put(count_of(value.size()));
            put_bytes(value.data(), value.size());
        } else if constexpr (std::is_enum_v<T>) {
            put(std::string_view(enum_names(T{})[static_cast<std::size_t>(value)]));
        } else if constexpr (std::is_same_v<T, Transform>) {
            for (const float* part : floats_of(value)) put(*part);
        } else if constexpr (std::is_same_v<T, std::shared_ptr<const Model>>) {
            put(*value);
        } else if constexpr (is_optional<T>) {
            put(value.has_value());
            if (value) put(*value);
        } else if constexpr (is_list<T>) {
            put_list(value);
        } else {
            put_record(value);
        }
    }

    void put_bytes(const void* data, std::size_t size) {
        if (size == 0) return;
        bytes.resize(bytes.size() + size);
        std::memcpy(bytes.data() + bytes.size() - size, data, size);
    }

private:
    static std::uint32_t count_of(std::size_t count) {
        if (count > std::numeric_limits<std::uint32_t>::max())
            raise_error(Error("the model is past a pack's limit of 4 GiB"));
        return static_cast<std::uint32_t>(count);
    }

    template <class Item>
    void put_list(const std::vector<Item>& items) {
        put(count_of(items.size()));
        if constexpr (is_plain_bytes<Item>) {
            put_bytes(items.data(), items.size() * sizeof(Item));
        } else {
            for (const Item& item : items) put(item);
        }
    }

    /// Defaults are stored too, so that a pack plays the same if a later release changes one.
    template <class Record>
    void put_record(const Record& record) {
        std::uint32_t fields = 0;
        for_each_stored(record, [&fields](std::string_view, const auto&) { ++fields; });
        put(fields);
        for_each_stored(record, [&](std::string_view name, const auto& value) {
            put(name);
            put(std::uint32_t{0});
            const std::size_t start = bytes.size();
            put(value);
            const std::uint32_t size = count_of(bytes.size() - start);
            std::memcpy(bytes.data() + start - sizeof size, &size, sizeof size);
        });
    }
};

void note_features(const NodeSpec& node, std::set<std::string_view>& features) {
    const auto* blend = node.as<BlendNodeSpec>();
    const auto* overlay = node.as<OverlayNodeSpec>();
    if (node.as<ManoeuvreNodeSpec>() || (blend && blend->warp != Warping::none) || (overlay && overlay->keeps_travel))
        features.insert(locomotion_feature);
    if (node.as<MatchingNodeSpec>()) features.insert(matching_feature);
    if (overlay && overlay->space == BlendSpace::model) features.insert(model_space_feature);
    for (const NodeSpec& child : node.children) note_features(child, features);
}

std::vector<std::string> features_of(const Description& description) {
    std::set<std::string_view> features;
    for (const Mesh& mesh : description.model->meshes) {
        if (!mesh.dual_quaternion_shares.empty()) features.insert(dual_quaternion_feature);
    }
    for (const LayerSpec& layer : description.graph.layers) {
        if (layer.space == BlendSpace::model) features.insert(model_space_feature);
        note_features(layer.root, features);
    }
    return {features.begin(), features.end()};
}

}  // namespace

Bytes encode_pack(const Description& description, std::span<const Bytes> samples) {
    PackContents contents{features_of(description), description, description.roles};
    // Only what the graph plays has its poses compared, and footwork would be a good part of a compressed clip's size.
    for (Clip& clip : contents.description.clips) {
        const auto plays_it = [&clip](const LayerSpec& layer) { return layer.root.plays(clip.name); };
        if (std::ranges::none_of(description.graph.layers, plays_it)) clip.footwork.clear();
    }
    for (const Bytes& clip : samples) contents.samples.push_back({clip.size(), checksum(clip)});

    Encoder encoder{Bytes(sizeof(PackHeader))};
    encoder.put(contents);
    const auto stored = std::span(encoder.bytes).subspan(sizeof(PackHeader));
    const PackHeader header{.version = contents.features.empty() ? 1 : pack_version,
                            .contents_checksum = checksum(stored),
                            .contents_size = stored.size()};
    std::memcpy(encoder.bytes.data(), &header, sizeof header);
    for (const Bytes& clip : samples) encoder.put_bytes(clip.data(), clip.size());
    return std::move(encoder.bytes);
}

}  // namespace sinew
