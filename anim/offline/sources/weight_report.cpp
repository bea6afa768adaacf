#include "sources/weight_report.h"

#include <fmt/core.h>

#include "import/text.h"
#include "sources/rig_size.h"

namespace sinew {
namespace {

struct WorstError {
    float metres = 0.0f;
    std::string clip;
    float time = 0.0f;
    int node = -1;
};

/// How far a vertex lies from where all of its weights would put it.
float error_of(const CrowdedVertex& vertex, std::span<const Affine> palette) {
    glm::vec4 sum(0.0f);
    glm::vec3 with_four(0.0f);
    for (std::size_t rank = 0; rank < vertex.influences.size(); ++rank) {
        const Influence& influence = vertex.influences[rank];
        sum += influence.weight * glm::vec4(transform_point(palette[influence.bone], vertex.position), 1.0f);
        if (rank == 3) with_four = glm::vec3(sum) / sum.w;
    }
    return glm::distance(with_four, glm::vec3(sum) / sum.w);
}

void measure(const SourceRig& rig, const JointLayout& layout, const ImportedClip& clip, int frame, WorstError& worst) {
    const std::vector<Affine> pose = to_model_space(layout.skeleton(), clip.raw.pose(frame));
    std::vector<Affine> palette;
    for (const SourceMesh& mesh : rig.meshes) {
        if (mesh.max_crowded.empty()) continue;
        palette.clear();
        for (const SourceBone& bone : mesh.bones)
            palette.push_back(pose[layout.scaled_joint_of(bone.node)] * bone.node_from_mesh);
        for (const CrowdedVertex& vertex : mesh.max_crowded) {
            const float error = error_of(vertex, palette);
            if (error > worst.metres) {
                worst = {error, clip.name, clip.raw.time_of(frame), mesh.bones[vertex.influences.front().bone].node};
            }
        }
    }
}

void report_dropped(const SourceRig& rig, const JointLayout& layout, std::size_t count, Sources& sources) {
    constexpr int frames_tried = 8;
    WorstError worst;
    for (const ImportedClip& clip : sources.clips) {
        if (clip.needs_retargeting()) continue;
        const int stride = std::max(1, (clip.raw.frame_count - 1) / frames_tried);
        for (int frame = 0; frame < clip.raw.frame_count; frame += stride) measure(rig, layout, clip, frame, worst);
    }
    Problem problem{
        Severity::notice, rig.file,
        fmt::format("the weights past the four largest were dropped from {}", counted(count, "vertex", "vertices"))};
    if (worst.node >= 0) {
        problem.joint = layout.skeleton().names[layout.joint_of(worst.node)];
        problem.clip = worst.clip;
        problem.time = worst.time;
        problem.message += fmt::format(", which moves the skin near \"{}\" by {} in \"{}\"", problem.joint,
                                       length_text(worst.metres), worst.clip);
        if (worst.metres > 0.005f * size_of(sources.skeleton, *sources.model)) problem.severity = Severity::warning;
    }
    sources.problems.push_back(std::move(problem));
}

}  // namespace

void report_weights(const SourceRig& rig, const JointLayout& layout, Sources& sources) {
    std::size_t crowded = 0;
    for (const SourceMesh& mesh : rig.meshes) {
        crowded += mesh.crowded_count;
        if (mesh.unweighted_count == 0) continue;
        const std::string& holder = layout.skeleton().names[layout.joint_of(mesh.holder.node)];
        sources.problems.push_back(
            {.severity = Severity::warning,
             .file = rig.file,
             .message = fmt::format("\"{}\" has {} with no weights, which will not bend with the skeleton", holder,
                                    counted(mesh.unweighted_count, "vertex", "vertices")),
             .joint = holder});
    }
    if (crowded > 0) report_dropped(rig, layout, crowded, sources);
}

}  // namespace sinew
