#include <algorithm>

#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "renderer/draw_list.h"
#include "sinew/attachment.h"
#include "sinew/ik.h"
#include "sinew/maths.h"
#include "sinew/project.h"

namespace sinew {
namespace {

constexpr float round_seconds = 4.0f;  ///< The hands meet once in each round.
constexpr const char* lean_goal = "lean_and_reach";

/// The spine and the right arm as one chain, so that the body leans after a far target.
std::optional<GoalSpec> leaning_chain(const Description& description) {
    const BodyMap& body = description.body;
    const auto arm = std::ranges::find(body.arms, false, &Arm::is_left);
    if (arm == body.arms.end() || arm->shoulder == no_joint || arm->elbow == no_joint || arm->wrist == no_joint ||
        !description.skeleton.is_under(arm->wrist, arm->elbow) ||
        !description.skeleton.is_under(arm->elbow, arm->shoulder)) {
        return std::nullopt;
    }
    GoalSpec goal{.name = lean_goal, .kind = GoalKind::chain};
    for (const int joint : body.spine) {
        const auto hangs = [&](const Leg& leg) {
            return leg.hip != no_joint && description.skeleton.is_under(leg.hip, joint);
        };
        if (!description.skeleton.is_under(arm->shoulder, joint) || std::ranges::any_of(body.legs, hangs)) continue;
        goal.joints.push_back(description.skeleton.names[joint]);
        goal.limits.push_back({.joint = goal.joints.back(), .range = {-15.0f, 15.0f}, .swing = 18.0f});
    }
    for (const int joint : {arm->shoulder, arm->wrist}) goal.joints.push_back(description.skeleton.names[joint]);
    return goal;
}

/// The head and the hands follow three targets, and a baton passes between attach points.
class Reach final : public SceneOf<Reach> {
    void set_up(const Project& project) override {
        Description description = project.character.description();
        if (description.body.head == no_joint && description.body.arms.empty())
            throw Error("it needs a rig with a head or arms");
        std::erase_if(description.post.goals, [](const GoalSpec& goal) { return goal.name == lean_goal; });
        if (const std::optional<GoalSpec> chain = leaning_chain(description)) description.post.goals.push_back(*chain);
        const Character character = make_character(std::move(description));
        spawn(0, character);
        walker_.speeds = project.character.description().gait_speeds();
        measure_arm();

        const float radius = 0.027f * actor().height();
        if (find_goal(character, "look")) add_handle({.name = "look", .colour = {0.1f, 0.45f, 1.0f}, .radius = radius});
        if (find_goal(character, "hand_left")) add_handle({.name = "hand_left", .radius = radius});
        if (find_goal(character, "hand_right"))
            add_handle({.name = "hand_right", .colour = {0.1f, 0.75f, 0.2f}, .radius = radius});

        std::vector<std::string> points{"pass it round"};
        for (int point = 0; point < attach_point_count(character); ++point) {
            points.emplace_back(attach_point_name(character, AttachPointId{point}));
        }
        add_control({.name = "look_weight", .label = "Look", .value = 1.0f});
        add_control({.name = "reach_weight", .label = "Reach", .value = 1.0f});
        add_control({.kind = Control::Kind::toggle,
                     .name = "lean",
                     .label = "Lean",
                     .value = 1.0f,
                     .help = "A chain with joint limits bends the spine when the right hand falls short."});
        add_control({.kind = Control::Kind::choice, .name = "prop", .label = "Prop", .choices = std::move(points)});
        if (items_.order().empty()) {
            body_ = items_.add();
            baton_ = items_.add();
        }
        holding_.reset();
    }

    void measure_arm() {
        const Description& description = actor().description();
        const std::vector<Affine> rest = to_model_space(description.skeleton, description.skeleton.rest);
        arm_length_ = 0.3f * description.body.height;
        shoulder_ = 0.8f * description.body.height * up_axis;
        for (const Arm& arm : description.body.arms) {
            if (arm.shoulder == no_joint || arm.elbow == no_joint || arm.wrist == no_joint) continue;
            shoulder_ = rest[arm.shoulder].translation();
            shoulder_.x = std::abs(shoulder_.x);
            arm_length_ = glm::distance(rest[arm.shoulder].translation(), rest[arm.elbow].translation()) +
                          glm::distance(rest[arm.elbow].translation(), rest[arm.wrist].translation());
        }
    }

    /// In model space. The hands part, sweep a loop each, and meet again in front of the chest.
    [[nodiscard]] glm::vec3 tour_point(std::string_view target) const {
        const auto angle = static_cast<float>(2.0 * pi * std::fmod(time() / round_seconds, 2.0));
        if (target == "look") {
            return {0.6f * actor().height() * std::sin(0.5f * angle + 0.4f),
                    actor().height() * (0.87f + 0.14f * std::sin(angle)), 0.6f * actor().height()};
        }
        const float side = target == "hand_left" ? 1.0f : -1.0f;
        const float apart = 0.5f - 0.5f * std::cos(angle);
        const glm::vec3 together(side * 0.2f * arm_length_, shoulder_.y - 0.35f * arm_length_,
                                 shoulder_.z + 0.62f * arm_length_);
        const float far = side < 0.0f ? 0.55f : 0.0f;
        return together + apart * glm::vec3(side * shoulder_.x, 0.0f, 0.0f) +
               arm_length_ * apart * glm::vec3(side * 0.35f, 0.3f + 0.5f * side * std::sin(angle), far);
    }

    void steer(const Input& input, float seconds) override {
        walker_.steer(actor(), input, seconds);
        pass_baton();
    }

    void pass_baton() {
        const Character& character = actor().instance.character();
        std::optional point = AttachPointId{static_cast<int>(value("prop")) - 1};
        if (value("prop") < 1.0f) {
            const bool is_odd = std::fmod(time() / round_seconds + 0.04, 2.0) >= 1.0;
            point = find_attach_point(character, is_odd ? "hand_left" : "hand_right").value_or(AttachPointId{0});
        }
        if (point == holding_ || attach_point_name(character, *point).empty()) return;

        // Out of the hands it is slung aslant, or balanced on its end.
        const std::string_view name = attach_point_name(character, *point);
        Transform offset;
        if (name == "back") offset.rotation = glm::angleAxis(0.6f, forward_axis);
        if (name == "head") offset.translation = 0.5f * baton_length() * up_axis;
        if (items_.attach(baton_, body_, *point, offset, holding_ ? 0.3f : 0.0f)) holding_ = point;
    }

    void animate(double seconds) override {
        update(actor(), seconds);
        const float eased_in = smooth_step(0.0f, 0.6f, static_cast<float>(time()));
        for (const Handle& each : handles()) {
            Handle& target = handle(each.name);
            if (!target.is_placed)
                target.position = transform_point(to_affine(actor().placement()), tour_point(target.name));
            const float weight = eased_in * value(target.name == "look" ? "look_weight" : "reach_weight");
            aim(target.name, target.position, weight);
            if (target.name == "hand_right")
                aim(lean_goal, target.position, weight * value("lean") * shortfall(target.position));
        }
        evaluate(actor());
        items_.carry(body_, actor().instance, actor().model_pose, static_cast<float>(seconds));
    }

    /// From 0, for a target within the right arm's reach, to 1 for one well beyond it.
    [[nodiscard]] float shortfall(const glm::vec3& target) const {
        const glm::vec3 shoulder =
            transform_point(to_affine(actor().placement()), shoulder_ * glm::vec3(-1.0f, 1.0f, 1.0f));
        return smooth_step(0.75f * arm_length_, 1.35f * arm_length_, glm::distance(target, shoulder));
    }

    void aim(std::string_view goal, const glm::vec3& position, float weight) {
        if (const auto id = find_goal(actor().instance.character(), goal))
            set_goal(actor().instance, *id, {position, weight});
    }

    [[nodiscard]] float baton_length() const { return 0.26f * actor().height(); }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        if (!holding_) return;
        const float length = baton_length();
        const Affine baton = items_.world_from_item(baton_);
        list.shapes.push_back(
            {Shape::Kind::cylinder, baton, length * glm::vec3(0.06f, 1.0f, 0.06f), {0.05f, 0.05f, 0.06f}});
        for (const float end : {-0.5f, 0.5f}) {
            list.shapes.push_back({Shape::Kind::sphere,
                                   baton * to_affine(Placement{end * length * up_axis}),
                                   glm::vec3(0.11f * length),
                                   {0.9f, 0.62f, 0.12f}});
        }
    }

    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 0.35f, .pitch = 0.12f, .zoom = 0.92f}; }
    [[nodiscard]] std::vector<KeyHint> own_keys() const override { return Walker::keys(); }

    Walker walker_;
    Attachments items_;
    ItemId body_{};
    ItemId baton_{};
    std::optional<AttachPointId> holding_;
    glm::vec3 shoulder_{0.0f};  ///< The left one, at rest.
    float arm_length_ = 1.0f;
};

}  // namespace

std::unique_ptr<Scene> scenes::reach(const SceneOptions& /*options*/) {
    return std::make_unique<Reach>();
}

}  // namespace sinew
