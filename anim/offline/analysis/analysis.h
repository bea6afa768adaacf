#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/body/rig.h"
#include "analysis/gait/clip_facts.h"
#include "sinew/clip.h"
#include "sinew/description.h"
#include "sinew/problem.h"
#include "sinew/setup_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

struct Sources;
struct ClipSource;
struct Secondary;

struct AnalysedClip {
    std::string name;
    std::string file;
    int source_index = -1;  ///< Into the sources' clips; -1 if borrowed, a stand-in or split from a long take.
    bool is_retargeted = false;
    bool is_borrowed = false;
    ClipFacts facts;
    std::shared_ptr<const ClipSource> source;
    bool is_split = false;    ///< A long take, whose parts are clips too.
    bool is_derived = false;  ///< One of `AnalysisOverrides::cuts`. It shares the whole take's samples.
};

/// How the clips of one other skeleton drive the model.
struct RetargetMap {
    std::string file;                        ///< The first file with that skeleton.
    std::vector<std::string> source_joints;  ///< All of them, to choose from.
    std::vector<JointPairSpec> pairs;        ///< In the model's joint order.
    float scale = 1.0f;                      ///< Of strides and hip height.
};

/// A clip that a character file cuts out of another.
struct ClipCut {
    std::string name;
    std::string from;
    MotionSpec motion;

    bool operator==(const ClipCut&) const = default;
};

/// What a character file tells the analysis.
struct AnalysisOverrides {
    BodySpec body;
    std::vector<JointPairSpec> retarget;
    std::vector<Role> roles;  ///< Each names a clip as `Analysis::clips` does; an empty name leaves the role unfilled.
    std::vector<ClipCut> cuts;
    std::vector<std::string> left_out;  ///< Clips that are given no role.
    std::vector<std::string>
        matched;  ///< Clips that a matching node plays. Those that are no loops are shaped as capture.

    bool operator==(const AnalysisOverrides&) const = default;
};

/// Loads the character whose clips others borrow. It is called only when a clip is needed; it may return null.
using Lender = std::function<std::shared_ptr<const Sources>()>;

/// All that automatic set-up finds in the sources. Copies share the samples.
struct Analysis {
    std::shared_ptr<const Sources> sources;

    /// The sources' joints, staged: facing +Z and standing on the origin at a sensible size, with a
    /// contact channel for each leg after the sources' channels. What has no body is left as it is.
    Skeleton skeleton;
    BodyMap body;
    Transform staging;  ///< From the file's space to the staged one; already applied to the root joints.

    std::vector<AnalysedClip> clips;  ///< The sources', in their order, then any cut, borrowed or made.

    /// The filled ones of `role_names`, in that order. A stand-in repeats another role's clip: with no run,
    /// `run` names the walk, for the graph to play faster.
    std::vector<Role> roles;
    std::vector<RetargetMap> retarget_maps;
    std::vector<Problem> problems;

    AnalysisOverrides overrides;
    std::shared_ptr<const AnalysedRig> rig;
    std::vector<Decision> role_decisions;
    std::shared_ptr<const Model> model;  ///< The sources', with its weights fitted to the clips once they have roles.
    std::shared_ptr<const Secondary> secondary;  ///< Found once the clips have roles.

    [[nodiscard]] int find_clip(std::string_view name) const noexcept;  ///< -1 if there is none.

    /// The clip's name; empty if the role is unfilled.
    [[nodiscard]] std::string role(std::string_view name) const;
};

[[nodiscard]] const std::vector<std::string>& role_names();

/// Finds the body, retargets other skeletons' clips and measures each clip. It gives no roles.
/// Throws SpecError for a joint that is not there.
[[nodiscard]] Analysis analyse_sources(std::shared_ptr<const Sources> sources, const BodySpec& body = {},
                                       const std::vector<JointPairSpec>& retarget = {});

/// Fills the roles around those that the user has `stated`. A humanoid that lacks an idle, a walk or a run borrows
/// from `lender`. Throws SpecError for an unknown role or clip.
[[nodiscard]] Analysis with_roles(Analysis analysis, std::vector<Role> stated = {}, const Lender& lender = {},
                                  std::vector<ClipCut> cuts = {}, std::vector<std::string> left_out = {},
                                  std::vector<std::string> matched = {});

/// Appends the lender's clips with these names, retargeted, and gives each one's index in `analysis.clips`: -1 if
/// the lender lacks it. A name that is taken gains " (borrowed)". Asking again
/// gives the same index.
std::vector<int> borrow_clips(Analysis& analysis, const std::shared_ptr<const Sources>& lender,
                              const std::vector<std::string>& names);

struct PreparedClip {
    Clip clip;    ///< Without samples.
    RawClip raw;  ///< On the staged skeleton: travel taken out, seam closed and contact channels filled.
    ClipFacts facts;
};

/// Threads may call this together. Throws SpecError for a range or foot-downs outside the clip.
[[nodiscard]] PreparedClip prepare_clip(const Analysis& analysis, int clip, const MotionSpec& motion = {});

/// The clip as authored, on the sources' own skeleton and in its space; retargeted if it is another skeleton's.
[[nodiscard]] RawClip authored_clip(const Analysis& analysis, int clip);

/// The body map by name, for writing into a character file.
[[nodiscard]] BodySpec describe_body(const Analysis& analysis);

}  // namespace sinew
