#include "sources/sources.h"

#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "anim/platform/parallel.h"
#include "import/read_source.h"
#include "import/text.h"
#include "sinew/limits.h"
#include "sinew/names.h"
#include "sources/clip_names.h"
#include "sources/humanoid_map.h"
#include "sources/input_files.h"
#include "sources/materials.h"
#include "sources/mesh_notes.h"
#include "sources/model_choice.h"
#include "sources/resample.h"
#include "sources/rig_size.h"
#include "sources/skin.h"
#include "sources/stated_secondary.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// Counts steps through the part of the whole that runs from `first` to `last`, and notices a cancellation.
class Progress {
public:
    Progress(const LoadOptions& options, float first, float last, std::size_t steps)
        : options_(options),
          first_(first),
          step_((last - first) / static_cast<float>(std::max<std::size_t>(steps, 1))) {}

    void tell(const fs::path& file, bool is_done) {
        if (options_.cancel != nullptr && options_.cancel->load()) throw LoadCancelled();
        const std::lock_guard lock(mutex_);
        if (is_done) ++done_;
        if (options_.progress)
            options_.progress(std::min(first_ + step_ * static_cast<float>(done_), 1.0f), file.string());
    }

private:
    const LoadOptions& options_;
    float first_;
    float step_;
    std::size_t done_ = 0;
    std::mutex mutex_;
};

constexpr float reading_share = 0.8f;

Problem skipped(const fs::path& file, std::string_view message) {
    if (const std::string prefix = file.string() + ": "; message.starts_with(prefix))
        message.remove_prefix(prefix.size());
    return {Severity::error, file.string(), std::string(message)};
}

[[noreturn]] void refuse_empty(std::span<const fs::path> paths, const std::vector<Problem>& problems) {
    std::string message;
    for (const Problem& problem : problems) {
        message += fmt::format("{}{}: {}", message.empty() ? "" : "\n", problem.file, problem.message);
    }
    const auto is_error = [](const Problem& problem) { return problem.severity == Severity::error; };
    if (std::any_of(problems.begin(), problems.end(), is_error)) throw Error(message);
    if (paths.empty()) throw Error("no files were given");
    throw Error(fmt::format("{}: the folder holds no FBX, Collada, glTF, BVH or MD2 file{}{}", paths.front().string(),
                            message.empty() ? "" : "\n", message));
}

/// Refuses here what would otherwise fail once this file had been chosen as the model.
void check_joint_count(const SourceRig& rig) {
    const Binding binding = bind_to_itself(rig);
    const BoundFile file{&rig, &binding};
    [[maybe_unused]] const JointLayout layout(rig, {&file, 1});
}

/// An export that was saved into a folder of sources must not take their place. It is left out beside the model that
/// it was made from, and comes last if it does not say which that was.
void set_exports_aside(std::span<const InputFile> inputs, std::vector<LoadedFile>& rigs,
                       std::vector<Problem>& problems) {
    std::vector<LoadedFile> last;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const std::optional<std::string> model = rigs[index].rig.exported_from;
        if (inputs[index].is_named || !model) continue;
        const auto is_model = [&](const InputFile& other) {
            return &other != &inputs[index] && to_text(other.path.filename().string()) == *model;
        };
        if (model->empty()) {
            last.push_back(std::exchange(rigs[index], {}));
        } else if (std::ranges::any_of(inputs, is_model)) {
            problems.push_back({Severity::notice, std::exchange(rigs[index], {}).rig.file,
                                fmt::format("passed over, as it is an export of {}", *model)});
        }
    }
    std::ranges::move(last, std::back_inserter(rigs));
}

SpaceOverrides space_of(const fs::path& file, const LoadOptions& options) {
    SpaceOverrides space = options.space;
    for (const auto& [name, own] : options.source_spaces) {
        if (!names_file(name, file)) continue;
        space = {own.up.empty() ? space.up : own.up, own.unit ? own.unit : space.unit,
                 own.left_handed || space.left_handed};
    }
    return space;
}

UpSource up_source(const SourceRig& rig, const LoadOptions& options) {
    if (!space_of(rig.file, options).up.empty()) return UpSource::user;
    return lower_case(fs::path(rig.file).extension().string()) == ".bvh" ? UpSource::nobody : UpSource::file;
}

std::vector<LoadedFile> read_files(std::span<const fs::path> paths, const LoadOptions& options, Sources& sources) {
    const std::vector<InputFile> inputs = list_inputs(paths, sources.problems);
    for (const auto& [name, space] : options.source_spaces) {
        std::vector<std::string> names;
        names.reserve(inputs.size());
        for (const InputFile& input : inputs) names.push_back(to_text(input.path.filename().string()));
        if (std::ranges::none_of(inputs,
                                 [&name = name](const InputFile& input) { return names_file(name, input.path); }))
            throw SpecError({}, unknown_name("source", name, names));
    }
    std::vector<LoadedFile> rigs(inputs.size());
    std::vector<std::optional<Problem>> failures(inputs.size());
    SourceReader reader;
    Progress progress(options, 0.0f, reading_share, inputs.size());
    for_each_in_parallel(inputs.size(), [&](std::size_t index) {
        const fs::path& path = inputs[index].path;
        progress.tell(path, false);
        try {
            SourceRig rig = reader.read(path, space_of(path, options), options.cancel);
            check_joint_count(rig);
            rigs[index] = {std::move(rig), inputs[index].is_named};
        } catch (const MachineError&) {
            throw;
        } catch (const Error& error) {
            progress.tell(path, false);
            if (inputs[index].is_named) throw;
            failures[index] = skipped(path, error.what());
        }
        progress.tell(path, true);
    });
    for (const std::optional<Problem>& failure : failures) {
        if (failure) sources.problems.push_back(*failure);
    }
    set_exports_aside(inputs, rigs, sources.problems);
    std::erase_if(rigs, [](const LoadedFile& file) { return file.rig.nodes.empty(); });
    if (rigs.empty()) refuse_empty(paths, sources.problems);
    return rigs;
}

/// A custom property of a clip's file needs a channel on the model, unless one of that name is there.
void share_properties(std::span<const LoadedFile> files, SourceRig& model) {
    const std::vector<std::string> own = channel_names(model);
    std::set<std::string> known(own.begin(), own.end());
    for (const auto& [rig, is_named] : files) {
        if (&rig == &model) continue;
        const std::vector<std::string> names = channel_names(rig);
        for (std::size_t morph = 0; morph < names.size() && model.morphs.size() < limits::morph_targets; ++morph) {
            const bool is_ambiguous = std::ranges::count(model.morphs, names[morph], &SourceMorph::name) > 0;
            if (rig.morphs[morph].is_property && !is_ambiguous && known.insert(names[morph]).second)
                model.add_morph({.name = names[morph], .index = -1, .is_property = true});
        }
    }
}

/// One file's way onto a skeleton: the model's if it fits, and else its own.
struct FilePlan {
    FilePlan(SourceRig& rig, const SourceRig& model)
        : source(&rig), to_model(&rig == &model ? bind_to_itself(rig) : bind_by_name(rig, model)) {
        if (&rig == &model || rig.clips.empty()) return;
        if (!to_model.ambiguous_names.empty()) {
            rig.report(Severity::warning, fmt::format("more than one joint fits the name of {}, so none is driven",
                                                      listed(to_model.ambiguous_names)));
        }
        if (!is_another_skeleton(rig, model, to_model)) return;
        to_itself = bind_to_itself(rig);
        const BoundFile file{source, &to_itself};
        own_layout = std::make_shared<JointLayout>(rig, std::span(&file, 1));
        own_size = size_of(own_layout->skeleton(), {});
    }

    SourceRig* source;
    Binding to_model;
    Binding to_itself;
    std::shared_ptr<const JointLayout> own_layout;
    float own_size = 1.0f;
};

ImportedClip describe(const SourceClip& source, const FilePlan& plan, const LoadOptions& options) {
    const bool keeps_name = !source.name_is_arbitrary && !is_generic_clip_name(source.name);
    ImportedClip clip{keeps_name ? source.name : "", source.name, plan.source->file};
    for (const ClipEvent& event : source.events)
        clip.events.push_back({event.name, static_cast<float>(event.time - source.start), event.duration, event.value});
    std::ranges::stable_sort(clip.events, {}, &ClipEvent::time);
    if (plan.own_layout) {
        clip.own_skeleton = {plan.own_layout, &plan.own_layout->skeleton()};
        clip.own_notes.humanoid = mapped_humanoid(*plan.source, *plan.own_layout);
    }
    clip.frame_rate = static_cast<float>(source.frame_rate);
    clip.own_notes.up = up_source(*plan.source, options);
    for (const NodeMotion& motion : source.nodes) {
        const SourceNode& node = plan.source->nodes[motion.node];
        const bool matches = plan.to_model.nodes[motion.node].target >= 0;
        if (matches || !node.is_equipment) (matches ? clip.matched_joints : clip.unmatched_joints).push_back(node.name);
    }
    return clip;
}

/// A span of a file's clip, to be sampled.
struct ClipJob {
    const FilePlan* plan;
    const SourceClip* source;
    TimeSpan span;
    bool is_part = false;
};

/// Adds the parts that takes are cut into after all the whole clips, so that they take no clip's name.
void add_parts(std::vector<ClipJob>& jobs, std::vector<ImportedClip>& clips) {
    for (std::size_t whole = 0, count = jobs.size(); whole < count; ++whole) {
        const SourceClip& take = *jobs[whole].source;
        if (take.parts.empty() || !take.refusal.empty()) continue;
        const FrameGrid grid = choose_grid(take, jobs[whole].span);
        const double rate =
            take.frame_rate > 0.0 ? take.frame_rate : static_cast<double>(grid.intervals) / grid.duration;
        for (const ClipPart& part : take.parts) {
            const TimeSpan span{part.first_frame / rate, (part.last_frame - part.first_frame) / rate};
            const bool is_all = take.parts.size() == 1 && span.duration > take.duration - 1.5 / rate;
            if (is_all || !(span.duration >= 0.0) || !std::isfinite(span.start + span.duration)) continue;
            jobs.push_back({jobs[whole].plan, &take, span, true});
            clips[whole].is_split = true;
            ImportedClip clip = clips[whole];
            clip.name = clip.name_in_file = part.name;
            clip.events.clear();
            clip.is_split = false;
            clips.push_back(std::move(clip));
        }
    }
}

void sample_clips(const std::vector<FilePlan>& plans, const SampleTarget& model, const LoadOptions& options,
                  Sources& sources) {
    std::vector<ClipJob> jobs;
    for (const FilePlan& plan : plans) {
        for (const SourceClip& source : plan.source->clips) {
            jobs.push_back({&plan, &source, {source.start, source.duration}});
            sources.clips.push_back(describe(source, plan, options));
        }
    }
    make_names_unique(sources.clips);
    add_parts(jobs, sources.clips);
    make_names_unique(sources.clips);

    std::vector<std::string> refusals(jobs.size());
    Progress progress(options, reading_share, 1.0f, jobs.size());
    for_each_in_parallel(jobs.size(), [&](std::size_t index) {
        const FilePlan& plan = *jobs[index].plan;
        const SampleTarget target =
            plan.own_layout ? SampleTarget{*plan.source, *plan.own_layout, plan.own_size} : model;
        const SourceClip& source = *jobs[index].source;
        const BoundFile file{plan.source, plan.own_layout ? &plan.to_itself : &plan.to_model};
        ImportedClip& clip = sources.clips[index];
        try {
            clip.raw = resample(source, jobs[index].span, file, target);
            if (const std::optional<TimeSpan> all = span_of_all_keys(source); all && !jobs[index].is_part) {
                clip.start_in_all_keys = static_cast<float>(source.start - all->start);
                clip.all_keys = resample(source, *all, file, target);
            }
        } catch (const Error& error) {
            refusals[index] = error.what();
        }
        progress.tell(plan.source->file, true);
    });
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        const ImportedClip& clip = sources.clips[index];
        if (clip.raw.frame_count == 0) {
            sources.problems.push_back(
                skipped(clip.file, fmt::format("the clip \"{}\" was left out: {}", clip.name, refusals[index])));
        } else if (!refusals[index].empty()) {
            sources.problems.push_back(
                {Severity::warning, clip.file.string(),
                 fmt::format("the keys outside the take \"{}\" were left out: {}", clip.name, refusals[index]),
                 clip.name});
        } else if (clip.all_keys) {
            sources.problems.push_back(
                {Severity::notice, clip.file.string(),
                 fmt::format(
                     R"(the take "{}" lasts {:.2f} s, but its keys run from {:.2f} to {:.2f} s; a "range" in a character file reaches them)",
                     clip.name, clip.raw.duration, 0.0f - clip.start_in_all_keys,
                     clip.all_keys->duration - clip.start_in_all_keys),
                 clip.name});
        }
    }
    std::erase_if(sources.clips, [](const ImportedClip& clip) { return clip.raw.frame_count == 0; });
}

/// A file knows its clips by the names that it gave them, and users by their unique names.
void take_problems(const SourceRig& rig, Sources& sources) {
    for (Problem problem : rig.problems) {
        const auto clip = std::find_if(sources.clips.begin(), sources.clips.end(), [&](const ImportedClip& candidate) {
            return candidate.name_in_file == problem.clip && candidate.file == rig.file;
        });
        const bool is_of_clip = clip != sources.clips.end() && !problem.clip.empty();
        problem.clip = is_of_clip ? clip->name : "";
        if (is_of_clip) problem.message = fmt::format("in \"{}\", {}", clip->name, problem.message);
        sources.problems.push_back(std::move(problem));
    }
}

}  // namespace

Sources load_sources(std::span<const fs::path> paths, const LoadOptions& options) {
    Sources sources;
    std::vector<LoadedFile> rigs = read_files(paths, options, sources);
    const std::size_t chosen = choose_model(rigs, options, sources);
    SourceRig& model_rig = rigs[chosen].rig;
    share_properties(rigs, model_rig);
    sources.model_file = model_rig.file;
    sources.unit_is_known = model_rig.unit_is_known;

    std::vector<FilePlan> plans;
    plans.reserve(rigs.size());
    std::vector<BoundFile> bound;
    for (auto& [rig, is_named] : rigs) {
        const FilePlan& plan = plans.emplace_back(rig, model_rig);
        if (!plan.own_layout) bound.push_back({&rig, &plan.to_model});
    }
    const JointLayout layout(model_rig, bound);
    sources.skeleton = layout.skeleton();
    sources.notes = {up_source(model_rig, options), mapped_humanoid(model_rig, layout)};
    sources.springs = stated_springs(model_rig, layout);
    sources.constraints = stated_constraints(model_rig, layout);
    for (int row = 0; row < 3; ++row)
        sources.file_from_world[row] = glm::normalize(glm::vec3(model_rig.world_from_file.rows[row]));
    sources.mesh_notes = note_meshes(model_rig);
    Model model = make_model(model_rig, layout, sources.full_weights);
    load_materials(model_rig, options, model, sources);
    sources.model = std::make_shared<const Model>(std::move(model));

    sample_clips(plans, {model_rig, layout, size_of(sources.skeleton, *sources.model)}, options, sources);
    std::set<fs::path> dependencies(sources.dependencies.begin(), sources.dependencies.end());
    for (const auto& [rig, is_named] : rigs) {
        sources.files.emplace_back(rig.file);
        dependencies.insert(rig.dependencies.begin(), rig.dependencies.end());
        take_problems(rig, sources);
    }
    sources.dependencies.assign(dependencies.begin(), dependencies.end());
    return sources;
}

}  // namespace sinew
