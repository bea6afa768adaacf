#include "project/clip_recipe.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "analysis/clip_source.h"
#include "clips/clip_edits.h"
#include "clips/mirror.h"
#include "sinew/limits.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew {
namespace {

SpecError needs_ordinary_clip(const ClipSpec& user, const std::string& difference) {
    return {user.origin,
            fmt::format(R"("{}" needs an ordinary clip, but "{}" is a difference clip)", user.name, difference)};
}

/// Follows the names in a document's clip settings.
class RecipeFinder {
public:
    RecipeFinder(const Analysis& analysis, const CharacterFile& document) : clips_(analysis.clips) {
        for (int index = 0; index < std::ssize(analysis.clips); ++index) {
            if (analysis.clips[index].is_derived) cuts_[analysis.clips[index].name] = index;
            if (analysis.clips[index].is_borrowed || analysis.clips[index].is_derived) continue;
            names.push_back(analysis.clips[index].name);
            entries_[analysis.clips[index].name].source = index;
        }
        for (const ClipSpec& spec : document.clips) add(spec);
    }

    ClipRecipe recipe(const std::string& name, const Origin& asker) {
        const auto found = entries_.find(name);
        if (found == entries_.end()) throw SpecError(asker, unknown_name("clip", name, names));
        const auto [source, spec] = found->second;
        if (spec == nullptr) return {source, {CharacterFile().edit_clip(name)}};

        enter(*spec);
        ClipRecipe result{source};
        if (spec->borrowed) {
            result.source = find_borrowed(clips_, starting_clip(*spec));
        } else if (starting_clip(*spec) != name) {
            result = recipe(spec->from, spec->origin);
            if (const auto cut = cuts_.find(name); cut != cuts_.end()) result.source = cut->second;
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
        throw needs_ordinary_clip(user, additive->name);
    }

    std::span<const AnalysedClip> clips_;
    std::unordered_map<std::string_view, Entry> entries_;
    std::unordered_map<std::string_view, int> cuts_;  ///< Each is measured apart from its take.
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
        if (step.vertical) motion.vertical = step.vertical;
        if (step.speed) motion.speed = step.speed;
        if (step.foot_downs && !is_turned) motion.foot_downs = step.foot_downs;
        if (step.root_motion != RootMotion::automatic) motion.root_motion = step.root_motion;
        if (static_cast<const MotionSpec&>(step) != MotionSpec()) motion.origin = step.origin;
    }
    return motion;
}

void turn(const Analysis& analysis, const Skeleton& skeleton, const ClipSpec& step, PreparedClip& made) {
    if (step.mirror) {
        const Symmetry symmetry = find_symmetry(skeleton, analysis.body, analysis.sources->model->skin);
        mirror_clip(skeleton, analysis.body, symmetry, made.clip, made.raw);
        made.facts.direction = -made.facts.direction;
    }
    if (step.reverse) {
        reverse_clip(analysis.body, made.clip, made.raw);
        made.facts.direction = std::atan2(-std::sin(made.facts.direction), -std::cos(made.facts.direction));
    }
}

void make_difference(const BodyMap& body, const ClipSpec& step, const PreparedClip& reference, PreparedClip& made) {
    if (reference.clip.is_additive()) throw needs_ordinary_clip(step, reference.clip.name);
    const float time = time_in_clip(step.additive.value_or(AdditiveSpec()).time, reference.clip, step.origin);
    subtract_pose(body, reference.raw, time, made.clip, made.raw);
    made.clip.additive_reference = reference.clip.name;
    made.facts.is_gait = false;
    made.facts.speed = 0.0f;
}

}  // namespace

std::vector<ClipRecipe> clip_recipes(const Analysis& analysis, const CharacterFile& document) {
    RecipeFinder finder(analysis, document);
    std::vector<ClipRecipe> recipes;
    recipes.reserve(finder.names.size());
    for (const std::string& name : finder.names) {
        ClipRecipe recipe = finder.recipe(name, {});
        if (!recipe.steps.back().leave_out) recipes.push_back(std::move(recipe));
    }
    return recipes;
}

Skeleton with_curves(Skeleton skeleton, const CharacterFile& document) {
    const std::size_t own_channels = skeleton.channel_names.size();
    for (const ClipSpec& clip : document.clips) {
        for (const CurveSpec& curve : clip.curves) {
            if (skeleton.find_channel(curve.name) >= 0) continue;
            if (skeleton.channel_names.size() - own_channels >= limits::morph_targets) {
                throw SpecError(curve.origin, fmt::format("past the limit of {} curves", limits::morph_targets));
            }
            skeleton.add_channel(curve.name);
        }
    }
    return skeleton;
}

PreparedClip make_clip(const Analysis& analysis, const Skeleton& skeleton, const ClipRecipe& recipe) {
    const MotionSpec motion = merged_motion(recipe.steps);
    PreparedClip made = prepare_clip(analysis, recipe.source, motion);
    if (made.raw.channel_count != skeleton.channel_count()) made.raw.extend_channels(skeleton);

    bool is_turned = false;
    for (auto step = recipe.steps.begin(); step != recipe.steps.end(); ++step) {
        // What is timed by a step's own range means nothing once a later step has taken another.
        const bool keeps_times =
            std::none_of(step + 1, recipe.steps.end(), [](const ClipSpec& later) { return later.range.has_value(); });
        const ClipSpec& timed = keeps_times ? *step : ClipSpec();
        if (made.clip.is_additive() && (step->mirror || step->additive))
            throw needs_ordinary_clip(*step, made.clip.name);
        made.clip.name = step->name;
        turn(analysis, skeleton, *step, made);
        is_turned = is_turned || step->mirror || step->reverse;
        if (is_turned) set_foot_downs(timed, made.clip);
        for (const LocatorSpec& locator : timed.locators) add_locator(locator, skeleton, made.raw, made.clip);
        if (step->additive && recipe.references.empty()) {
            make_difference(analysis.body, *step, made, made);
        } else if (step->additive) {
            make_difference(analysis.body, *step, make_clip(analysis, skeleton, recipe.references.front()), made);
        }
        for (const CurveSpec& curve : timed.curves) add_curve(curve, skeleton, made.raw);
        for (const EventSpec& event : timed.events) add_event(event, made.clip);
    }

    const std::vector<float>& steps = made.facts.foot_downs = made.clip.foot_downs;
    if (is_turned && !steps.empty())
        made.facts.starts_left = (std::ranges::min_element(steps) - steps.begin()) % 2 == 0;
    return made;
}

}  // namespace sinew
