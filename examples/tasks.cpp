// The shorter recipes of docs/library.md, one after another. Make a pack with: sinew bake -o hero.sinew
#include <array>
#include <fstream>
#include <iostream>
#include <iterator>

#include <sinew/controller.h>
#include <sinew/description.h>
#include <sinew/ik.h>
#include <sinew/pack.h>
#include <sinew/skinning.h>

// NOLINTBEGIN(bugprone-unchecked-optional-access): a missing name ends these examples, by an exception.
namespace {

void command(const sinew::Character& character, sinew::Instance& hero) {
    const sinew::LayerId base{};
    const sinew::MaskId upper_body = character.find_mask("upper_body").value();
    hero.play(character.find_clip("wave").value(), {.layer = base, .mask = upper_body, .fade = 0.15f});
    hero.seek(base, 0.5f);
    hero.stop(base, 0.3f);
    hero.go_to(base, character.find_state(base, "crouch").value());
    hero.set_mask_weight(upper_body, character.find_joint("head").value(), 0.0f);

    const sinew::GoalId hand = sinew::find_goal(character, "hand_left").value();
    sinew::set_goal(hero, hand, {.position = {0.3f, 1.2f, 0.4f}, .pole = glm::vec3(1.0f, 0.5f, 0.0f)});
}

void steer(sinew::Instance& hero, sinew::Controller& controller, const glm::vec3& stick, float seconds) {
    const float speed = hero.character().description().gait_speeds().run;
    controller.go(hero, speed * stick, seconds);
    hero.update(seconds);
}

void report(const sinew::Character& character, const sinew::Instance& hero) {
    const sinew::LayerStatus status = hero.status(sinew::LayerId{});
    if (status.from) std::cout << "transition: " << status.transition << '\n';
    std::array<sinew::PlayingClip, 16> room;
    for (const sinew::PlayingClip& playing : hero.playing_clips(room)) {
        std::cout << character.name(playing.clip) << " at " << playing.time << " s: " << playing.weight << '\n';
    }
}

sinew::Character share(const sinew::Character& lender, const sinew::Character& other) {
    sinew::Description description = other.description();
    sinew::share_clips(lender.description(), description);
    description.graph = lender.description().graph;
    return sinew::make_character(description);
}

bool wear(const sinew::Character& kit, const sinew::Instance& hero, const sinew::Workspace& workspace) {
    const sinew::Skeleton& skeleton = hero.character().description().skeleton;
    const sinew::Model armour = sinew::bind_model(kit.model(), kit.description().skeleton, skeleton);
    std::vector<sinew::Affine> palette(armour.skin.size());
    // Each frame, after evaluating:
    return sinew::fill_palette(armour, workspace.model_pose(hero), palette);
}

}  // namespace
// NOLINTEND(bugprone-unchecked-optional-access)

int main(int argc, char** argv) try {
    std::ifstream file(argc > 1 ? argv[1] : "hero.sinew", std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const sinew::Character character = sinew::load_pack(sinew::pack_in_memory(std::as_bytes(std::span(bytes))));

    sinew::Instance hero(share(character, character));
    sinew::Workspace workspace(hero.character());
    command(hero.character(), hero);
    sinew::Controller controller;
    steer(hero, controller, {1.0f, 0.0f, 0.0f}, 0.1f);
    hero.evaluate(workspace);
    report(hero.character(), hero);
    return wear(character, hero, workspace) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
