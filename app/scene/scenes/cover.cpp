#include <algorithm>
#include <array>

#include "app/scene/controllers/walker.h"
#include "app/scene/scene.h"
#include "app/scene/scene_helpers.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/footprints.h"
#include "app/scene/scenes/bodies/rehearsal.h"
#include "sinew/maths.h"
#include "sinew/registration.h"

namespace sinew {
namespace {

constexpr const char* wall_locator = "wall";
constexpr float cover_fade = 0.2f;
constexpr float seconds_in_cover = 1.5f;

/// The wall's distance beyond the end of the default character's clip, over that clip's travel.
constexpr float wall_beyond = 0.45f / 2.0f;
constexpr glm::vec3 wall_size{3.2f, 1.35f, 0.35f};  ///< For a person.

/// The clip starts as the left foot lands, and its mirror image as the right does.
constexpr std::array<const char*, 2> entries{"enter_on_left", "enter_on_right"};
constexpr std::array<const char*, 2> holds{"cover_on_left", "cover_on_right"};
constexpr std::array<const char*, 2> footsteps{"foot_down_left", "foot_down_right"};

std::array<std::string, 2> both_ways(const Project& project, CharacterFile& document, std::string_view name) {
    const std::string clip = needed_default_clip(project, document, name);
    return {clip, project.is_pack() ? clip : add_mirrored_clip(document, clip)};
}

/// One clip that runs straight at a wall, warped to reach it from any angle and distance.
class Cover final : public SceneOf<Cover> {
    void set_up(const Project& project) override {
        CharacterFile document = project.authored;
        const std::array enter = both_ways(project, document, "cover_enter");
        const std::array hold = both_ways(project, document, "cover_idle");
        const Project lent = rebuild(project, document);
        walker_.speeds = lent.character.description().gait_speeds();
        if (!(walker_.speeds.run > 0.0f)) throw Error("it needs a walk or a run");

        ActList acts(lent.character);
        const Clip& entry = acts.clip(enter[0]);
        travel_ = entry.root_at(entry.duration).position.z;
        // A cartoon's legs are short for its body, which needs a higher wall and more room.
        const float height = lent.character.description().body.height;
        scale_ = std::max(stature(lent.character), height / 1.8f);
        stand_off_ = std::max(wall_beyond * travel_, 0.25f * height);
        for (int side = 0; side < 2; ++side) {
            acts.add(entries[side], enter[side], cover_fade, holds[side]);
            acts.add(holds[side], hold[side], cover_fade, "");
            const Clip& own_entry = acts.clip(enter[side]);
            const Placement end = own_entry.root_at(own_entry.duration);
            const Placement wall{(travel_ + stand_off_) * forward_axis};
            acts.add_locator(enter[side], wall_locator, wall);
            acts.add_locator(hold[side], wall_locator, inverse(end) * wall);
        }
        const Character character = acts.build();
        spawn(0, character);
        registrations_ = {Registration(character, enter[0], wall_locator),
                          Registration(character, enter[1], wall_locator)};

        for (const Control& control : start_controls()) add_control(control);
        add_handle(
            {.name = "wall", .position = 5.0f * scale_ * forward_axis, .radius = 0.05f * scale_, .stays_level = true});
    }

    /// The middle of the foot of the near face.
    [[nodiscard]] glm::vec3 wall() const { return handles().front().position * glm::vec3(1.0f, 0.0f, 1.0f); }
    [[nodiscard]] glm::vec3 wall_centre() const { return wall() + 0.5f * scale_ * wall_size.z * forward_axis; }

    void begin_run() {
        Rng rng = rehearsal_.rng();
        const float bearing = rng.uniform(-1.15f, 1.15f);
        const Placement away{rng.uniform(5.0f, 7.5f) * scale_ * -forward_axis, rng.uniform(-0.7f, 0.7f)};
        restart(actor(), Placement{wall(), bearing} * away);
        for (Registration& registration : registrations_) registration.cancel();
        walker_.controller = {};
        prints_ = {};
        rested_ = 0.0f;
    }

    void steer(const Input& input, float seconds) override {
        is_touring_ = (is_touring_ || pressed("again")) && !is_steering(input);
        if (rehearsal_.begins(value("start"), pressed("again") || (is_touring_ && rested_ > seconds_in_cover)))
            begin_run();
        const std::string_view state = actor().instance.state();
        if (state == holds[0] || state == holds[1]) {
            rested_ += seconds;
            const glm::vec2 move = wished_move(input);
            if (move.x != 0.0f || move.y < 0.0f) actor().set(own_state, 1.0f);
        } else if (state == own_state) {
            rested_ = 0.0f;
            run_up(input, seconds);
        }
    }

    void run_up(const Input& input, float seconds) {
        // Steered by hand, it takes the part of either face that it is heading for.
        const float side = is_touring_ || actor().position().z < wall_centre().z ? 1.0f : -1.0f;
        const glm::vec3 facing = turn_by(actor().placement().heading) * forward_axis;
        Placement spot{wall_centre() - 0.5f * side * scale_ * wall_size.z * forward_axis, side > 0.0f ? 0.0f : pi};
        if (!is_touring_) {
            const float half_width = scale_ * (0.5f * wall_size.x - 0.4f);
            spot.position.x +=
                std::clamp(actor().position().x + travel_ * facing.x - spot.position.x, -half_width, half_width);
        }
        const glm::vec3 to_crouch = spot.position - side * stand_off_ * forward_axis - actor().position();
        if (is_touring_) {
            const glm::vec3 way =
                unit_or((to_crouch - 0.2f * travel_ * forward_axis) * glm::vec3(1.0f, 0.0f, 1.0f), facing);
            walker_.controller.go(actor().instance, walker_.speeds.run * way, seconds);
        } else {
            walker_.steer(actor(), input, seconds);
        }

        const float distance = glm::length(to_crouch);
        const bool runs_at_it = actor().get("speed") > walker_.speeds.walk && distance > 0.4f * travel_ &&
                                glm::dot(facing, to_crouch) > 0.8f * distance && side * to_crouch.z > 0.1f * distance;
        if (!is_touring_ && !runs_at_it) return;
        for (int foot = 0; foot < 2; ++foot) {
            const bool is_due = distance < (actor().fired(footsteps[foot]) ? 1.33f : 0.6f) * travel_;
            if (!is_due) continue;
            actor().set(entries[foot], 1.0f);
            actor().set("speed", 0.0f);
            registrations_[foot].begin(spot, cover_fade);
            spot_ = spot.position;
            return;
        }
    }

    void animate(double seconds) override {
        update(actor(), seconds);
        for (Registration& registration : registrations_)
            registration.warp(actor().instance, static_cast<float>(seconds));
        if (actor().instance.state() == own_state) keep_out_of_wall();
        evaluate(actor());
        prints_.watch(actor(), nullptr);
    }

    void keep_out_of_wall() {
        const glm::vec3 offset = actor().position() - wall_centre();
        const glm::vec3 depth = scale_ * (0.5f * wall_size + 0.25f) - glm::abs(offset);
        if (depth.x <= 0.0f || depth.z <= 0.0f) return;
        actor().move(depth.x < depth.z ? std::copysign(depth.x, offset.x) * left_axis
                                       : std::copysign(depth.z, offset.z) * forward_axis);
    }

    void draw_scenery(DrawList& list, float /*aspect*/) const override {
        const glm::vec3 size = scale_ * wall_size;
        list.shapes.push_back({.world_from_shape = to_affine(Placement{wall_centre() + 0.5f * size.y * up_axis}),
                               .size = size,
                               .colour = {0.42f, 0.36f, 0.3f}});
        prints_.draw(list);
    }

    [[nodiscard]] std::vector<Readout> readouts() const override {
        return {gap_readout(locator_gap(actor(), wall_locator, spot_))};
    }
    [[nodiscard]] Orbit first_orbit() const override { return {.yaw = 2.25f, .pitch = 0.3f, .zoom = 0.7f}; }
    [[nodiscard]] std::vector<KeyHint> own_keys() const override {
        return {{"W", "walk"}, {"Shift+W", "run at the wall"}, {"A D", "turn, or leave cover"}};
    }

    std::vector<Registration> registrations_;  ///< By entry.
    Rehearsal rehearsal_;
    Walker walker_;
    Footprints prints_;
    glm::vec3 spot_{0.0f};
    float travel_ = 0.0f;
    float stand_off_ = 0.0f;  ///< From the crouch to the wall.
    float scale_ = 1.0f;
    float rested_ = 0.0f;
    bool is_touring_ = true;
};

}  // namespace

std::unique_ptr<Scene> scenes::cover(const SceneOptions& /*options*/) {
    return std::make_unique<Cover>();
}

}  // namespace sinew
