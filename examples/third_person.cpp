// The animation side of a third-person game, with no window and no exceptions: the hero runs round a pillar to a
// training dummy and strikes it. Make a pack with: sinew bake -o hero.sinew
#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include <sinew/attachment.h>
#include <sinew/description.h>
#include <sinew/ik.h>
#include <sinew/maths.h>
#include <sinew/pack.h>

namespace {

constexpr float step = 1.0f / 60.0f;

struct Sphere {
    glm::vec3 centre;
    float radius;
};

constexpr Sphere pillar{{0.2f, 0.0f, 3.0f}, 0.5f};
constexpr float hero_radius = 0.3f;
constexpr float sword_length = 0.9f;

/// A procedural joint: leans the spine into turns, before IK.
struct Lean final : sinew::PoseHook {
    void edit_local_pose(const sinew::Instance&, std::span<sinew::Transform> pose) noexcept override {
        pose[spine].rotation *= glm::angleAxis(angle, sinew::forward_axis);
    }

    int spine = 0;
    float angle = 0.0f;
};

/// The game's own additions to what was baked. The default character has no attack, so its wave stands in for one.
sinew::Result<sinew::Character> with_attack(const sinew::Character& baked) {
    sinew::Description description = baked.description();
    const sinew::Clip* wave = description.find_clip("wave");
    if (!wave || description.body.spine.empty()) return {std::nullopt, "this needs a humanoid with a clip called wave"};
    sinew::Clip attack = *wave;
    attack.name = "attack";
    attack.events = {{"damage", 0.4f}};
    description.clips.push_back(attack);
    return sinew::try_make_character(description);
}

/// Ids are looked up once.
struct Ids {
    explicit Ids(const sinew::Character& character)
        : speed(character.find_parameter("speed").value_or(sinew::ParameterId{})),
          attack(character.find_clip("attack").value_or(sinew::ClipId{})),
          damage(character.find_event("damage").value_or(sinew::EventId{})),
          upper_body(character.find_mask("upper_body")),
          hand(sinew::find_attach_point(character, "hand_right").value_or(sinew::AttachPointId{})) {}

    sinew::ParameterId speed;
    sinew::ClipId attack;
    sinew::EventId damage;
    std::optional<sinew::MaskId> upper_body;
    sinew::AttachPointId hand;
};

class Game {
public:
    explicit Game(const sinew::Character& character)
        : hero(character), ids_(character), dummy_(character), workspace_(character) {
        lean_.spine = character.description().body.spine.front();
        dummy_.set_placement({{0.0f, 0.0f, 7.0f}, sinew::pi});
    }

    void frame() {
        pose_dummy();
        const float distance = glm::distance(dummy_.placement().position, hero.placement().position);
        const float top_speed = hero.character().description().gait_speeds().run;
        hero.set(ids_.speed, distance > 0.9f ? std::min(top_speed, distance) : 0.0f);
        if (distance < 0.9f && !hero.status({}).clip)
            hero.play(ids_.attack, {.mask = ids_.upper_body, .fade = 0.1f, .rate = 1.5f, .loop = false});

        hero.update(step);
        steer_and_collide();
        hero.evaluate(workspace_, nullptr, &lean_);
        const sinew::Affine sword = sinew::world_from_point(hero, workspace_, ids_.hand);
        for (const sinew::Event& event : hero.events()) {
            if (event.id == ids_.damage && touches_dummy(sword)) ++hits;
        }
    }

    sinew::Instance hero;
    int hits = 0;

private:
    /// Root motion has moved the hero. The game has the last word, between `update` and `evaluate`.
    void steer_and_collide() {
        sinew::Placement place = hero.placement();
        const float wanted = sinew::heading_of(dummy_.placement().position - place.position);
        const float turn = std::clamp(sinew::wrap_angle(wanted - place.heading), -3.0f * step, 3.0f * step);
        place.heading += turn;
        lean_.angle = glm::mix(lean_.angle, -0.1f * turn / step, 0.2f);

        const glm::vec3 away = place.position - pillar.centre;
        const float overlap = pillar.radius + hero_radius - glm::length(away);
        if (overlap > 0.0f) place.position += overlap * glm::normalize(away);
        hero.set_placement(place);
    }

    /// Hit boxes follow the joints.
    void pose_dummy() {
        dummy_.update(step);
        dummy_.evaluate(workspace_);
        const std::span<const sinew::Affine> pose = workspace_.model_pose(dummy_);
        const sinew::BodyMap& body = dummy_.character().description().body;
        const auto in_world = [&](int joint) {
            return transform_point(to_affine(dummy_.placement()), pose[joint].translation());
        };
        hit_boxes_ = {{{in_world(body.spine.front()), 0.3f}, {in_world(body.spine.back()), 0.3f}}};
    }

    [[nodiscard]] bool touches_dummy(const sinew::Affine& sword) const {
        const Sphere blade{transform_point(sword, 0.5f * sword_length * sinew::up_axis), 0.75f * sword_length};
        return std::ranges::any_of(hit_boxes_, [&](const Sphere& box) {
            return glm::distance(box.centre, blade.centre) < box.radius + blade.radius;
        });
    }

    Ids ids_;
    sinew::Instance dummy_;
    sinew::Workspace workspace_;
    Lean lean_;
    std::array<Sphere, 2> hit_boxes_{};
};

}  // namespace

int main(int argc, char** argv) {
    sinew::Result<sinew::Character> loaded = sinew::try_load_pack(argc > 1 ? argv[1] : "hero.sinew");
    if (loaded.value) loaded = with_attack(*loaded.value);
    if (!loaded.value) {
        std::fprintf(stderr, "%s\n", loaded.error.c_str());
        return 1;
    }

    Game game(*loaded.value);
    for (int frame = 0; frame < 90; ++frame) game.frame();
    std::vector<std::byte> saved(game.hero.saved_size());
    if (!game.hero.save(saved)) return 1;
    for (int frame = 0; frame < 400; ++frame) game.frame();

    // Another game takes up the save, and must end in the same place.
    Game resumed(*loaded.value);
    if (resumed.hero.restore(saved) != sinew::RestoreResult::restored) return 1;
    for (int frame = 0; frame < 400; ++frame) resumed.frame();
    const bool is_same = resumed.hero.placement().position == game.hero.placement().position;
    std::printf("%d hits; the restored game %s\n", game.hits, is_same ? "matches" : "differs");
    return game.hits > 0 && is_same ? 0 : 1;
}
