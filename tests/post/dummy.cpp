#include "tests/post/dummy.h"

#include "pose/clip_samples.h"
#include "sinew/clip.h"
#include "sinew/maths.h"

namespace sinew::test {

Description dummy(const Build& build) {
    Description description;
    std::vector<Affine> rest;
    const auto add = [&](const std::string& name, int parent, const glm::vec3& position) {
        const auto seed = static_cast<float>(rest.size());
        const glm::quat axes = build.has_odd_axes ? glm::quat(glm::vec3(seed, 2.0f * seed, 0.5f)) : no_rotation;
        rest.push_back(to_affine(Transform{position, axes, glm::vec3(build.armature_scale)}));
        return description.skeleton.add_joint(
            name, parent, decompose(parent < 0 ? rest.back() : inverse(rest[parent]) * rest.back()));
    };
    BodyMap& body = description.body;
    const int root = add("root", no_joint, {0, 0, 0});
    body = {.hips = add("hips", root, {0, 0.95f, 0}), .height = 1.7f, .hip_height = 0.95f};
    body.spine.push_back(add("spine", body.hips, {0, 1.1f, 0}));
    body.spine.push_back(add("chest", body.spine[0], {0, 1.3f, 0}));
    body.neck.push_back(add("neck", body.spine[1], {0, 1.45f, 0}));
    body.head = add("head", body.neck[0], {0, 1.55f, 0});

    for (const float x : {1.0f, -1.0f}) {
        const std::string side = x > 0.0f ? "_l" : "_r";
        Leg leg{.hip = add("hip" + side, body.hips, {0.1f * x, 0.9f, 0}), .is_left = x > 0.0f};
        const int thigh = build.has_twist_joints ? add("twist" + side, leg.hip, {0.1f * x, 0.7f, 0.1f}) : leg.hip;
        leg.knee = add("knee" + side, thigh, {0.1f * x, 0.5f, 0.2f});
        leg.ankle = add("ankle" + side, build.has_loose_feet ? root : leg.knee, {0.1f * x, 0.1f, 0});
        leg.toes = {add("toe" + side, leg.ankle, {0.1f * x, 0.02f, 0.14f})};
        leg.heel = transform_point(inverse(rest[leg.ankle]), {0.1f * x, 0, -0.05f});
        leg.tip = transform_point(inverse(rest[leg.ankle]), {0.1f * x, 0, 0.2f});
        leg.contact_channel = description.skeleton.add_channel("contact" + side, 1.0f);
        body.legs.push_back(leg);

        Arm arm{.shoulder = add("shoulder" + side, body.spine[1], {0.2f * x, 1.4f, 0}), .is_left = x > 0.0f};
        arm.elbow = add("elbow" + side, arm.shoulder, {0.5f * x, 1.4f, 0});
        arm.wrist = add("wrist" + side, arm.elbow, {0.8f * x, 1.4f, 0});
        body.arms.push_back(arm);
    }
    return description;
}

Clip& play_still_clip(Description& description, float duration) {
    description.graph.layers = {{.name = "base", .root = clip_node("still")}};
    description.clips.push_back(
        {.name = "still",
         .duration = duration,
         .samples = std::make_shared<ClipSlot>(make_uniform_samples(RawClip(description.skeleton, 2, duration)))});
    return description.clips.back();
}

void Performer::step(float seconds, const Ground* ground) {
    instance.update(seconds);
    instance.evaluate(workspace, ground);
}

void Performer::shift(const glm::vec3& step, float turn) {
    instance.set_placement({instance.placement().position + step, instance.placement().heading + turn});
}

Affine Performer::world_from(const std::string& joint) const {
    return to_affine(instance.placement()) * workspace.model_from_joint(instance.character().find_joint(joint).value());
}

}  // namespace sinew::test
