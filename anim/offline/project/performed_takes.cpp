#include "sinew/performed_takes.h"

#include <random>

#include <fmt/core.h>

#include "analysis/manoeuvre_roles.h"
#include "anim/platform/parallel.h"
#include "project/capture.h"
#include "project/default_graph.h"
#include "sinew/controller.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float take_rate = 30.0f;  // Frames a second.

/// What a director calls out to a performer: stops, paces, bends, corners and reversals.
class Director {
public:
    Director(const GaitSpeeds& speeds, unsigned seed) : speeds_(speeds), random_(seed) {}

    glm::vec3 velocity_after(float seconds) {
        if ((left_ -= seconds) <= 0.0f) call_next();
        heading_ += bend_ * seconds;
        return speed_ * (turn_by(heading_) * forward_axis);
    }

private:
    /// The standard's distributions differ from library to library.
    float chance() { return static_cast<float>(random_() % 1024) / 1024.0f; }

    void call_next() {
        const float pace = chance();
        speed_ = pace < 0.2f && speed_ > 0.0f ? 0.0f
                 : pace < 0.55f               ? speeds_.walk
                 : pace < 0.65f               ? 0.5f * (speeds_.walk + speeds_.run)
                                              : speeds_.run;
        heading_ += chance() < 0.7f ? 0.25f * pi * std::round(8.0f * chance()) : 0.0f;
        bend_ = chance() < 0.25f ? 4.0f * chance() - 2.0f : 0.0f;
        left_ = 1.6f + 1.4f * chance();
    }

    GaitSpeeds speeds_;
    std::mt19937 random_;
    float speed_ = 0.0f;
    float heading_ = 0.0f;
    float bend_ = 0.0f;
    float left_ = 1.0f;
};

Clip perform(const Character& performer, int number, float seconds) {
    const Description& description = performer.description();
    const int frames = 1 + static_cast<int>(seconds * take_rate);
    RawClip raw(description.skeleton, frames, static_cast<float>(frames - 1) / take_rate);
    std::vector<Placement> path;
    Instance instance(performer);
    Workspace workspace(performer);
    Controller controller;
    Director director(description.gait_speeds(), number);
    for (int frame = 0; frame < frames; ++frame) {
        controller.go(instance, director.velocity_after(1.0f / take_rate), 1.0f / take_rate);
        instance.update(1.0f / take_rate);
        instance.evaluate(workspace);
        std::ranges::copy(workspace.local_pose(instance), raw.pose(frame).begin());
        std::ranges::copy(instance.channels(), raw.channels(frame).begin());
        const float before = path.empty() ? 0.0f : path.back().heading;
        path.push_back({instance.placement().position, before + wrap_angle(instance.placement().heading - before)});
    }
    std::string name = fmt::format("take {}", number);
    while (description.find_clip(name)) name += " (performed)";
    Clip clip = make_clip(name, raw);
    clip.root_track = std::move(path);
    measure_clip(description.skeleton, description.body, raw, clip);
    return clip;
}

}  // namespace

Description without_matching(Description description) {
    install_base_layer(default_graph(description), description.graph);
    return description;
}

Description with_performed_takes(const Character& character, int count, float seconds) {
    Description description = character.description();
    if (description.body.legs.size() < 2 || !description.travels(description.role("walk")))
        throw Error("motion matching needs a character with legs and a walk, or a folder of capture");
    // What is worked out on each frame would be applied twice if the takes held it too.
    Description bare = without_matching(description);
    bare.graph.layers.resize(1);
    bare.post.springs.reset();
    bare.post.constraints.reset();
    const Character performer = make_character(std::move(bare));
    std::vector<Clip> takes(count);
    for_each_in_parallel(
        takes.size(), [&](std::size_t take) { takes[take] = perform(performer, static_cast<int>(take) + 1, seconds); });

    // The starts and stops are in the takes now.
    Description loops = description;
    std::erase_if(loops.roles, [](const Role& role) { return is_manoeuvre_role(role.name); });
    GraphSpec graph = default_graph(loops);
    Capture capture{.walks = true, .runs = true};
    for (Clip& take : takes) capture.takes.push_back({description.clips.emplace_back(std::move(take)).name});
    match_over(capture, graph);
    install_base_layer(std::move(graph), description.graph);
    return description;
}

}  // namespace sinew
