#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "pose/clip_samples.h"
#include "sinew/clip.h"
#include "sinew/description.h"
#include "sinew/inspect.h"
#include "tests/support/near.h"

// Tiny characters whose poses can be worked out by hand, and short ways to write graphs for them.
namespace sinew::test {

using Posing = std::function<void(float time, std::span<Transform> pose)>;

/// A chain of joints named j0, j1..., each a metre up from the last. The root rests at x = 100.
class Toy {
public:
    explicit Toy(int joints = 1) {
        for (int joint = 0; joint < joints; ++joint) {
            description.skeleton.add_joint("j" + std::to_string(joint), joint - 1,
                                           {joint == 0 ? glm::vec3(100, 0, 0) : up_axis});
        }
        description.skeleton.add_channel("curve");
        description.post.lock_feet = false;
    }

    Clip& add(const std::string& name, float duration, bool loops, const Posing& posing, int frames = 2) {
        RawClip raw(description.skeleton, frames, duration);
        for (int frame = 0; frame < frames; ++frame) {
            raw.pose(frame)[0].translation = {};
            posing(raw.time_of(frame), raw.pose(frame));
            raw.channels(frame)[0] = raw.pose(frame)[0].translation.x;
        }
        return description.clips.emplace_back(Clip{.name = name,
                                                   .duration = duration,
                                                   .loops = loops,
                                                   .samples = std::make_shared<ClipSlot>(make_uniform_samples(raw))});
    }

    /// Holds the root at `x`.
    Clip& add_still(const std::string& name, float x, float duration = 1.0f, bool loops = true) {
        return add(name, duration, loops, [x](float, std::span<Transform> pose) { pose[0].translation.x = x; });
    }

    /// The root's x is `start` plus the clip's time.
    Clip& add_ramp(const std::string& name, float duration, bool loops, float start = 0.0f) {
        return add(name, duration, loops,
                   [start](float time, std::span<Transform> pose) { pose[0].translation.x = start + time; });
    }

    Clip& add_turned(const std::string& name, const glm::quat& rotation) {
        return add(name, 1.0f, true, [rotation](float, std::span<Transform> pose) {
            for (Transform& joint : pose) joint.rotation = rotation;
        });
    }

    Clip& add_gait(const std::string& name, float duration, std::vector<float> foot_downs, const glm::vec3& stride) {
        Clip& clip = add_ramp(name, duration, true);
        clip.foot_downs = std::move(foot_downs);
        clip.root_track = {{}, {stride}};
        return clip;
    }

    /// A walk of 1 m/s that starts on the left foot, and a run of 4 m/s that starts on the right.
    void add_walk_and_run() {
        add_gait("walk", 1.0f, {0.0f, 0.5f}, {0, 0, 1.0f});
        add_gait("run", 0.8f, {0.4f, 0.0f}, {0, 0, 3.2f});
    }

    void add_parameter(const std::string& name, ParameterKind kind = ParameterKind::number, float initial = 0.0f) {
        description.graph.parameters.push_back({name, kind, initial});
    }

    [[nodiscard]] Character with(NodeSpec root) const {
        Description copy = description;
        copy.graph.layers.insert(copy.graph.layers.begin(), {.root = std::move(root)});
        return make_character(std::move(copy));
    }

    Description description;
};

/// An instance that is evaluated after every step.
class Playing {
public:
    explicit Playing(const Character& character) : instance(character), workspace(character) { step(0.0); }

    Playing& set(const std::string& parameter, float value) {
        instance.set(instance.character().parameter(parameter), value);
        return *this;
    }

    Playing& step(double seconds, int times = 1) {
        for (int count = 0; count < times; ++count) {
            instance.update(seconds);
            instance.evaluate(workspace);
            for (const Event& event : instance.events()) events.emplace_back(instance.character().name(event.id));
        }
        return *this;
    }

    [[nodiscard]] Affine joint(int index = 0) const { return workspace.model_from_joint(JointId{index}); }
    [[nodiscard]] float x() const { return joint().translation().x; }

    /// A joint's own turn about Z.
    [[nodiscard]] float degrees(int index = 0) const {
        const Affine local = index == 0 ? joint(0) : inverse(joint(index - 1)) * joint(index);
        return glm::degrees(std::atan2(local.rows[1].x, local.rows[0].x));
    }

    [[nodiscard]] PlayingClip clip(const std::string& name) const {
        for (const PlayingClip& each : playing_clips(instance)) {
            if (instance.character().name(each.clip) == name) return each;
        }
        return {};
    }

    [[nodiscard]] const NodeSpec& root_spec() const { return instance.character().description().graph.layers[0].root; }

    Instance instance;
    Workspace workspace;
    std::vector<std::string> events;
};

inline NodeSpec clip(const std::string& name, glm::vec2 at = {}) {
    return {.name = name, .settings = ClipNodeSpec{.clip = name}, .at = at};
}

inline NodeSpec weighing(NodeSpec node, float weight) {
    node.weight.value = weight;
    return node;
}

inline NodeSpec node(NodeKind kind, std::vector<NodeSpec> children) {
    return {.settings = settings_for(kind), .children = std::move(children)};
}

/// A blend space on the parameters x and, if it has two dimensions, y.
inline NodeSpec space(NodeKind kind, std::vector<NodeSpec> children, bool by_velocity = false) {
    const auto shape = std::get<BlendNodeSpec>(settings_for(kind)).shape;
    return {.settings = BlendNodeSpec{shape, {"x"}, {"y"}, by_velocity}, .children = std::move(children)};
}

inline NodeSpec machine(std::vector<NodeSpec> states, std::vector<TransitionSpec> transitions) {
    return {.settings = MachineNodeSpec{.transitions = std::move(transitions)}, .children = std::move(states)};
}

inline NodeSpec named(const std::string& name, NodeSpec node) {
    node.name = name;
    return node;
}

/// To `to` while the flag `go` is `on`, linearly over a second.
inline TransitionSpec when_go(const std::string& from, const std::string& to, bool on = true,
                              TransitionKind kind = TransitionKind::smooth, Curve curve = Curve::linear) {
    return {from, to, {{"go", on ? Comparison::on : Comparison::off}}, kind, 1.0f, curve};
}

}  // namespace sinew::test
