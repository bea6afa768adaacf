// Makes a tail that wags, from a program's own data: no files, and nothing but sinew::anim.
#include <cmath>
#include <iostream>

#include <sinew/description.h>
#include <sinew/maths.h>
#include <sinew/modifier.h>
#include <sinew/skinning.h>

namespace {

/// Keeps the tip above the floor, and counts the frames on which it had to.
class Floor final : public sinew::Modifier {
public:
    [[nodiscard]] std::string_view name() const noexcept override { return "floor"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return sizeof(int); }

    void apply(std::byte* state, const sinew::ModifierFrame& frame) const noexcept override {
        const float depth = -frame.pose.position(tip).y;
        if (depth <= 0.0f) return;
        frame.pose.move(tip, to_affine(sinew::Transform{depth * sinew::up_axis}));
        ++*reinterpret_cast<int*>(state);
    }

private:
    static constexpr int tip = 1;
};

sinew::Clip wag(const sinew::Skeleton& skeleton, std::string name, float radians) {
    sinew::RawClip raw(skeleton, 31, 1.0f);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        const float angle = radians * std::sin(2.0f * sinew::pi * raw.time_of(frame));
        raw.pose(frame)[0].rotation = glm::angleAxis(angle, sinew::left_axis);
    }
    sinew::Clip clip = sinew::make_clip(std::move(name), raw);
    clip.loops = true;
    return clip;
}

sinew::Description tail() {
    sinew::Description description;
    const int root = description.skeleton.add_joint("root", sinew::no_joint, {{0.0f, 0.3f, 0.0f}});
    const int tip = description.skeleton.add_joint("tip", root, {{0.0f, 0.0f, 0.5f}});
    description.clips = {wag(description.skeleton, "calm", 0.1f), wag(description.skeleton, "happy", 1.0f)};

    sinew::NodeSpec blend{.settings = sinew::BlendNodeSpec{.x = {.parameter = "mood"}}};
    blend.children = {sinew::clip_node("calm"), sinew::clip_node("happy")};
    blend.children[1].at.x = 1.0f;
    description.graph = {.parameters = {{.name = "mood"}}, .layers = {{.root = blend}}};

    // One triangle, from the root to the tip.
    const std::vector<sinew::Affine> rest = to_model_space(description.skeleton, description.skeleton.rest);
    const sinew::Mesh mesh{.vertices = {{.position = {0.1f, 0.3f, 0.0f}},
                                        {.position = {-0.1f, 0.3f, 0.0f}},
                                        {.position = {0.0f, 0.3f, 0.5f}, .slots = {1}}},
                           .indices = {0, 1, 2}};
    description.model = std::make_shared<sinew::Model>(sinew::Model{
        .meshes = {mesh}, .materials = {{}}, .skin = {{root, inverse(rest[root])}, {tip, inverse(rest[tip])}}});
    description.modifiers.push_back({std::make_shared<Floor>()});
    return description;
}

}  // namespace

int main() try {
    const sinew::Character character = sinew::make_character(tail());
    sinew::Instance instance(character);
    sinew::Workspace workspace(character);
    sinew::Skinner skinner(character.model());
    instance.set(character.parameter("mood"), 1.0f);

    float lowest = 1.0f;
    float highest = 0.0f;
    for (int frame = 0; frame < 60; ++frame) {
        instance.update(1.0 / 60.0);
        instance.evaluate(workspace);
        const std::span<const sinew::SkinnedVertex> vertices = skinner.skin(instance.palette(), instance.channels());
        lowest = std::min(lowest, vertices[2].position.y);
        highest = std::max(highest, vertices[2].position.y);
    }
    std::cout << "the tip went from " << std::lround(100.0f * lowest) << " to " << std::lround(100.0f * highest)
              << " cm\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
