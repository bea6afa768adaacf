#include "build/assemble/clip_recipe.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "build/assemble/clip_edits.h"
#include "build/assemble/mirror.h"
#include "build/library/library.h"
#include "data/limits.h"
#include "data/names.h"

namespace sinew {
namespace {

/// Follows the names in a document's clip settings.
class RecipeFinder {
public:
    RecipeFinder(const Study& study, const Document& document) : study_(study) {
        for (int index = 0; index < std::ssize(study.clips); ++index) {
            if (study.clips[index].is_borrowed) continue;
            names.push_back(study.clips[index].name);
            entries_[study.clips[index].name].source = index;
        }
        for (const ClipSpec& spec : document.clips) add(spec);
    }

    ClipRecipe recipe(const std::string& name, const Origin& asker) {
        const auto found = entries_.find(name);
        if (found == entries_.end()) throw SpecError(asker, unknown_name("clip", name, names));
        const auto [source, spec] = found->second;
        if (spec == nullptr) return {source, {Document().edit_clip(name)}};

        enter(*spec);
        ClipRecipe result{source};
        if (spec->borrowed) {
            result.source = find_borrowed(study_, starting_clip(*spec));
        } else if (starting_clip(*spec) != name) {
            result = recipe(spec->from, spec->origin);
        }
        refuse_difference(result, *spec);
        if (spec->additive && !spec->additive->reference.empty() && spec->additive->reference != name) {
            refuse_difference(result.references.emplace_back(recipe(spec->additive->reference, spec->origin)), *spec);
        }
        result.steps.push_back(*spec);
        path_.pop_back();
        return result;
    }

    std::vector<std::string> names;

private:
    struct Entry {
        int source = -1;
        const ClipSpec* spec = nullptr;
    };

    void add(const ClipSpec& spec) {
        if (spec.name.empty()) throw SpecError(spec.origin, "a clip needs a \"name\"");
        const bool is_new = !entries_.contains(spec.name);
        if (is_new && !spec.borrowed && starting_clip(spec) == spec.name) {
            throw SpecError(spec.origin, unknown_name("clip", spec.name, names) + " (A new clip needs \"from\".)");
        }
        if (is_new) names.push_back(spec.name);
        if (std::exchange(entries_[spec.name].spec, &spec) != nullptr) {
            throw SpecError(spec.origin, fmt::format("the clip \"{}\" is listed twice", spec.name));
        }
    }

    void enter(const ClipSpec& spec) {
        const auto earlier = std::ranges::find(path_, &spec);
        if (earlier != path_.end()) {
            std::string cycle;
            for (auto step = earlier; step != path_.end(); ++step) cycle += (*step)->name + " -> ";
            throw SpecError(spec.origin, "these clips are made from each other in a cycle: " + cycle + spec.name);
        }
        if (std::ssize(path_) >= limits::graph_depth) {
            throw SpecError(spec.origin,
                            fmt::format("clips are made from clips past the limit of {} deep", limits::graph_depth));
        }
        path_.push_back(&spec);
    }

    static void refuse_difference(const ClipRecipe& input, const ClipSpec& user) {
        const auto additive =
            std::ranges::find_if(input.steps, [](const ClipSpec& step) { return step.additive.has_value(); });
        if (additive == input.steps.end() || (!user.additive && !user.mirror)) return;
        throw SpecError(user.origin, fmt::format(R"("{}" needs an ordinary clip, but "{}" is a difference clip)",
                                                 user.name, additive->name));
    }

    const Study& study_;
    std::unordered_map<std::string_view, Entry> entries_;
    std::vector<const ClipSpec*> path_;
};

/// Later steps override earlier ones. Foot-downs past a mirror or a reverse are not in the source's terms.
MotionSpec merged_motion(std::span<const ClipSpec> steps) {
    MotionSpec motion;
    bool is_turned = false;
    for (const ClipSpec& step : steps) {
        is_turned = is_turned || step.mirror || step.reverse;
        if (step.range) motion.foot_downs.reset();
        if (step.range) motion.range = step.range;
        if (step.loop) motion.loop = step.loop;
        if (step.speed) motion.speed = step.speed;
        if (step.foot_downs && !is_turned) motion.foot_downs = step.foot_downs;
        if (step.root_motion != RootMotion::automatic) motion.root_motion = step.root_motion;
        if (static_cast<const MotionSpec&>(step) != MotionSpec()) motion.origin = step.origin;
    }
    return motion;
}

void turn(const Study& study, const Skeleton& skeleton, const ClipSpec& step, PreparedClip& made) {
    if (step.mirror) {
        const Symmetry symmetry = find_symmetry(skeleton, study.body, study.library->model->skin);
        mirror_clip(skeleton, study.body, symmetry, made.clip, made.raw);
        made.facts.direction = -made.facts.direction;
    }
    if (step.reverse) {
        reverse_clip(study.body, made.clip, made.raw);
        made.facts.direction = std::atan2(-std::sin(made.facts.direction), -std::cos(made.facts.direction));
    }
}

void make_difference(const BodyMap& body, const ClipSpec& step, const PreparedClip& reference, PreparedClip& made) {
    const float time = time_in_clip(step.additive.value_or(AdditiveSpec()).time, reference.clip, step.origin);
    subtract_pose(body, reference.raw, time, made.clip, made.raw);
    made.clip.additive_reference = reference.clip.name;
    made.facts.is_gait = false;
    made.facts.speed = 0.0f;
}

}  // namespace

std::vector<ClipRecipe> clip_recipes(const Study& study, const Document& document) {
    RecipeFinder finder(study, document);
    std::vector<ClipRecipe> recipes;
    recipes.reserve(finder.names.size());
    for (const std::string& name : finder.names) recipes.push_back(finder.recipe(name, {}));
    return recipes;
}

Skeleton skeleton_with_curves(const Study& study, const Document& document) {
    Skeleton skeleton = study.skeleton;
    for (const ClipSpec& clip : document.clips) {
        for (const CurveSpec& curve : clip.curves) {
            if (skeleton.find_channel(curve.name) >= 0) continue;
            if (skeleton.channel_names.size() - study.skeleton.channel_names.size() >= limits::morph_targets) {
                throw SpecError(curve.origin, fmt::format("past the limit of {} curves", limits::morph_targets));
            }
            skeleton.add_channel(curve.name);
        }
    }
    return skeleton;
}

PreparedClip make_clip(const Study& study, const Skeleton& skeleton, const ClipRecipe& recipe) {
    const MotionSpec motion = merged_motion(recipe.steps);
    PreparedClip made = prepare_clip(study, recipe.source, motion);
    if (made.raw.channel_count != skeleton.channel_count()) made.raw.extend_channels(skeleton);

    bool is_turned = false;
    for (auto step = recipe.steps.begin(); step != recipe.steps.end(); ++step) {
        // What is timed by a step's own range means nothing once a later step has taken another.
        const bool keeps_times =
            std::none_of(step + 1, recipe.steps.end(), [](const ClipSpec& later) { return later.range.has_value(); });
        const ClipSpec& timed = keeps_times ? *step : ClipSpec();
        made.clip.name = step->name;
        turn(study, skeleton, *step, made);
        is_turned = is_turned || step->mirror || step->reverse;
        if (is_turned) set_foot_downs(timed, made.clip);
        for (const LocatorSpec& locator : timed.locators) add_locator(locator, skeleton, made.raw, made.clip);
        if (step->additive && recipe.references.empty()) {
            make_difference(study.body, *step, made, made);
        } else if (step->additive) {
            make_difference(study.body, *step, make_clip(study, skeleton, recipe.references.front()), made);
        }
        for (const CurveSpec& curve : timed.curves) add_curve(curve, skeleton, made.raw);
        for (const EventSpec& event : timed.events) add_event(event, made.clip);
    }

    const std::vector<float>& steps = made.facts.foot_downs = made.clip.foot_downs;
    if (is_turned && !steps.empty())
        made.facts.starts_left = (std::ranges::min_element(steps) - steps.begin()) % 2 == 0;
    return made;
}

std::string lent_name(const StudiedClip& clip) {
    return clip.name.substr(0, clip.name.rfind(" (borrowed)"));
}

int find_borrowed(const Study& study, const std::string& name) {
    const auto found = std::ranges::find_if(
        study.clips, [&name](const StudiedClip& clip) { return clip.is_borrowed && lent_name(clip) == name; });
    return found == study.clips.end() ? -1 : static_cast<int>(found - study.clips.begin());
}

}  // namespace sinew
