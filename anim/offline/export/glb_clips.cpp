#include <map>

#include "export/glb_writer.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

struct Property {
    const char* path;
    std::size_t width;
    StepBits step;
    glm::vec4 (*read)(const Transform&);
};

constexpr std::array properties{
    Property{"translation", 3, step_translation, [](const Transform& t) { return glm::vec4(t.translation, 0.0f); }},
    Property{"rotation", 4, step_rotation,
             [](const Transform& t) { return glm::vec4(t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w); }},
    Property{"scale", 3, step_scale, [](const Transform& t) { return glm::vec4(t.scale, 0.0f); }}};

bool ever_leaves(const glm::vec4& rest, std::span<const NamedClip> clips, int joint, const Property& property) {
    return std::ranges::any_of(clips, [&](const NamedClip& clip) {
        for (int frame = 0; frame < clip.raw.frame_count; ++frame) {
            if (property.read(clip.raw.pose(frame)[joint]) != rest) return true;
        }
        return false;
    });
}

class AnimationWriter {
public:
    AnimationWriter(GlbWriter& writer, const NamedClip& clip)
        : writer_(writer), raw_(clip.raw), frames_(raw_.duration > 0.0f ? raw_.frame_count : 1) {
        animation_["name"] = clip.name;
        for (const ClipEvent& event : clip.events)
            animation_["extras"]["events"].push_back(
                {{"name", event.name}, {"time", event.time}, {"duration", event.duration}, {"value", event.value}});
    }

    void add_joint(int joint, const Property& property) {
        std::vector<float> numbers;
        glm::vec4 last(0.0f);
        for (int frame = 0; frame < frames_; ++frame) {
            glm::vec4 value = property.read(raw_.pose(frame)[joint]);
            // Some readers blend a quaternion's components one by one.
            if (property.step == step_rotation) value = glm::normalize(glm::dot(value, last) < 0.0f ? -value : value);
            numbers.insert(numbers.end(), &value.x, &value.x + property.width);
            last = value;
        }
        const bool steps = !raw_.stepped_joints.empty() && (raw_.stepped_joints[joint] & property.step) != 0;
        add_channel(joint, property.path, std::move(numbers), property.width, steps);
    }

    void add_weights(std::size_t node, const std::vector<MorphTarget>& morphs) {
        std::vector<float> numbers;
        bool steps = !raw_.stepped_channels.empty();
        for (int frame = 0; frame < frames_; ++frame) {
            for (const MorphTarget& morph : morphs) {
                numbers.push_back(raw_.channels(frame)[morph.channel]);
                if (steps && numbers.back() != raw_.channels(0)[morph.channel])
                    steps = raw_.stepped_channels[morph.channel] != 0;
            }
        }
        add_channel(node, "weights", std::move(numbers), 1, steps);
    }

    void finish() && { writer_.add("animations", std::move(animation_)); }

private:
    /// A track that does not move keeps only its ends.
    void add_channel(std::size_t node, const char* path, std::vector<float> numbers, std::size_t width, bool steps) {
        const std::size_t stride = numbers.size() / frames_;
        if (std::equal(numbers.begin() + static_cast<std::ptrdiff_t>(stride), numbers.end(), numbers.begin())) {
            numbers.resize(stride * std::min(frames_, 2));
        }
        GltfJson& samplers = animation_["samplers"];
        animation_["channels"].push_back({{"sampler", samplers.size()}, {"target", {{"node", node}, {"path", path}}}});
        const std::size_t input = times(numbers.size() / stride);
        samplers.push_back({{"input", input},
                            {"output", writer_.add_floats(numbers, width)},
                            {"interpolation", steps ? "STEP" : "LINEAR"}});
    }

    std::size_t times(std::size_t count) {
        if (const auto known = times_.find(count); known != times_.end()) return known->second;
        std::vector<float> seconds(count);
        for (std::size_t key = 1; key < count; ++key) {
            seconds[key] =
                static_cast<float>(double{raw_.duration} * static_cast<double>(key) / static_cast<double>(count - 1));
        }
        return times_[count] = writer_.add_floats(seconds, 1);
    }

    GlbWriter& writer_;
    const RawClip& raw_;
    int frames_;
    GltfJson animation_;
    std::map<std::size_t, std::size_t> times_;
};

}  // namespace

void write_clips(GlbWriter& writer, const Skeleton& skeleton, const Model& model,
                 std::span<const std::size_t> mesh_nodes, std::span<const NamedClip> clips) {
    // What any clip moves, every clip keys: in an editor, an unkeyed joint keeps the last clip's pose.
    std::vector<std::pair<int, const Property*>> tracks;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        for (const Property& property : properties) {
            if (ever_leaves(property.read(skeleton.rest[joint]), clips, joint, property))
                tracks.emplace_back(joint, &property);
        }
    }
    if (tracks.empty()) tracks.emplace_back(0, properties.data());  // An animation must have a channel.

    for (const NamedClip& clip : clips) {
        AnimationWriter animation(writer, clip);
        for (const auto& [joint, property] : tracks) animation.add_joint(joint, *property);
        for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
            if (!model.meshes[mesh].morphs.empty()) animation.add_weights(mesh_nodes[mesh], model.meshes[mesh].morphs);
        }
        std::move(animation).finish();
    }
}

}  // namespace sinew
