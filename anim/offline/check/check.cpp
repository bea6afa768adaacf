#include "check/check.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "analysis/analysis.h"
#include "check/matching_check.h"
#include "check/sweep.h"
#include "import/text.h"
#include "project/queries.h"
#include "sinew/description.h"
#include "sinew/project.h"
#include "sources/sources.h"

namespace sinew {
namespace {

void check_roots(const Sources& sources, std::vector<Problem>& problems) {
    const Skeleton& skeleton = sources.skeleton;
    std::set<int> roots;
    for (const Mesh& mesh : sources.model->meshes) {
        // Rigid parts may stand apart; a skin that is split between trees tears when one of them moves.
        std::set<int> slots;
        for (const Vertex& vertex : mesh.vertices) {
            if (vertex.weights[1] > 0.0f) slots.insert(vertex.slots.begin(), vertex.slots.end());
        }
        for (const int slot : slots) {
            int joint = sources.model->skin[slot].joint;
            while (skeleton.parents[joint] != no_joint) joint = skeleton.parents[joint];
            roots.insert(joint);
        }
    }
    if (roots.size() < 2) return;
    std::vector<std::string> names;
    names.reserve(roots.size());
    for (const int root : roots) names.push_back(skeleton.names[root]);
    problems.push_back(
        {.severity = Severity::notice,
         .file = sources.model_file.string(),
         .message = fmt::format("the skeleton has {} roots ({}); all are kept", roots.size(), listed(names)),
         .joint = names.back()});
}

/// Once for each file, since its clips mostly share their joints.
void check_matches(const Sources& sources, std::vector<Problem>& problems) {
    std::set<std::filesystem::path> reported;
    for (const ImportedClip& clip : sources.clips) {
        if (clip.needs_retargeting() || clip.unmatched_joints.empty() || !reported.insert(clip.file).second) continue;
        const std::size_t animated = clip.matched_joints.size() + clip.unmatched_joints.size();
        // A few strays are usually cameras and helpers.
        const bool is_grave = 4 * clip.unmatched_joints.size() > animated;
        problems.push_back(
            {is_grave ? Severity::warning : Severity::notice, clip.file.string(),
             fmt::format("\"{}\" animates {}, of which the model lacks {}: {}", clip.name, counted(animated, "joint"),
                         clip.unmatched_joints.size(), listed(clip.unmatched_joints)),
             clip.name, 0.0f});
    }
}

void check_lengths(const Sources& sources, std::vector<Problem>& problems) {
    std::map<std::filesystem::path, std::vector<std::string>> by_file;
    for (const ImportedClip& clip : sources.clips) {
        if (clip.raw.duration == 0.0f) by_file[clip.file].push_back(clip.name);
    }
    for (const auto& [file, names] : by_file) {
        problems.push_back({Severity::notice, file.string(),
                            fmt::format("{} zero length, and will hold one pose: {}",
                                        counted(names.size(), "clip has", "clips have"), listed(names)),
                            names.front(), 0.0f});
    }
}

void check_seams(const Project& project, std::vector<Problem>& problems) {
    const Description& description = project.character.description();
    for (int index = 0; index < static_cast<int>(description.clips.size()); ++index) {
        const Clip& clip = description.clips[index];
        const ClipFacts* facts = clip_facts(project, index);
        if (facts == nullptr || !clip.loops || facts->seam < 0.005f * description.body.height) continue;
        const std::string joint = facts->seam_joint == no_joint ? "" : description.skeleton.names[facts->seam_joint];
        const ClipSpec* spec = project.resolved.find_clip(clip.name);
        const bool is_detected_cut = spec && spec->range && !project.authored.find_clip(clip.name);
        const bool shows = facts->seam > 0.02f * description.body.height && !facts->is_cut && !is_detected_cut;
        problems.push_back({shows ? Severity::warning : Severity::notice, clip.file,
                            fmt::format("\"{}\" has a seam: {} jumps {} where it loops, which is smoothed over",
                                        clip.name, joint.empty() ? "it" : '"' + joint + '"', length_text(facts->seam)),
                            clip.name, clip.duration, joint});
    }
}

/// How one kind of fault is judged and told.
struct Gauge {
    Peak MotionFaults::*fault;
    const char* name;
    float most;  ///< Past this it shows.
    std::string (*describe)(const std::string& joint, float value);
};

std::array<Gauge, 3> gauges_for(const BodyMap& body) {
    return {Gauge{&MotionFaults::slide, "foot slide", 0.03f * body.height,
                  [](const std::string& joint, float value) {
                      return fmt::format("\"{}\" slides {} while planted", joint, length_text(value));
                  }},
            Gauge{&MotionFaults::penetration, "floor penetration", 0.015f * body.height,
                  [](const std::string& joint, float value) {
                      return fmt::format("the sole under \"{}\" sinks {}", joint, length_text(value));
                  }},
            Gauge{&MotionFaults::pop, "pop", 2.0f, [](const std::string& joint, float value) {
                      return fmt::format("\"{}\" is jerked {:.1f} times as hard as in steady motion", joint, value);
                  }}};
}

/// The worst of each fault, and after it the next few that show.
void report_sweeps(const Description& description, std::vector<SweepResult> sweeps, const std::string& kind,
                   std::vector<Problem>& problems) {
    constexpr std::size_t max_told = 3;
    if (sweeps.empty()) return;
    for (const Gauge& gauge : gauges_for(description.body)) {
        if (description.body.legs.empty() && gauge.fault != &MotionFaults::pop) continue;
        std::stable_sort(sweeps.begin(), sweeps.end(), [&gauge](const SweepResult& a, const SweepResult& b) {
            return (a.faults.*gauge.fault).value > (b.faults.*gauge.fault).value;
        });
        const std::string heading = fmt::format("worst {} in {}", gauge.name, counted(sweeps.size(), kind));
        for (std::size_t rank = 0; rank < std::min(sweeps.size(), max_told); ++rank) {
            const Peak& peak = sweeps[rank].faults.*gauge.fault;
            const bool shows = peak.value > gauge.most;
            if (rank > 0 && !shows) break;
            Problem& problem =
                problems.emplace_back(Problem{shows ? Severity::warning : Severity::notice, {}, heading + ": none"});
            if (peak.value < 1e-4f) break;
            problem.joint = description.skeleton.names[peak.joint];
            problem.message = fmt::format("{}: {}, {}", rank == 0 ? heading : gauge.name,
                                          gauge.describe(problem.joint, peak.value), peak.circumstance);
            if (peak.clip < 0) continue;
            problem.clip = description.clips[peak.clip].name;
            problem.time = peak.time;
        }
    }
}

}  // namespace

std::vector<Problem> check_project(const Project& project, const CheckOptions& options) {
    std::vector<Problem> problems = project.problems;
    if (project.sources) {
        check_roots(*project.sources, problems);
        check_matches(*project.sources, problems);
        check_lengths(*project.sources, problems);
    }
    check_seams(project, problems);
    check_matching(project.character.description(), problems);
    const Sweeps sweeps = sweep_motion(project.character, options);
    report_sweeps(project.character.description(), sweeps.states, "state", problems);
    report_sweeps(project.character.description(), sweeps.transitions, "transition", problems);
    std::ranges::stable_sort(problems, std::greater(), &Problem::severity);
    return problems;
}

}  // namespace sinew
