#pragma once

#include "import/source_rig.h"

// A character may come as several files on one skeleton: a head, a torso, an outfit.
namespace sinew {

/// How much of a standing figure some meshes cover.
struct Coverage {
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();
    float highest_joint = std::numeric_limits<float>::lowest();  ///< Of those that move them.
    std::vector<std::string> joints;                             ///< Sorted.

    void add(const Coverage& other);
    /// From the feet to the top of the head.
    [[nodiscard]] bool is_all_of(const Coverage& figure) const noexcept;
    /// Whether the two are alternatives, as two helmets are.
    [[nodiscard]] bool is_same_place(const Coverage& other) const;
};

[[nodiscard]] Coverage coverage_of(const SourceRig& rig);

/// Whether the two have bones of the same names in the same places.
[[nodiscard]] bool share_skeleton(const SourceRig& a, const SourceRig& b);

/// Adds a line, unless it is there.
void add_copyright(std::string& lines, const std::string& line);

/// Moves `part`'s meshes onto `model`, which gains the joints that it lacks.
void join_part(SourceRig& part, SourceRig& model);

}  // namespace sinew
