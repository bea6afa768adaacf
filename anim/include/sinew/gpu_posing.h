#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinew/instance.h"

// Poses crowds in a compute shader. The update stays on the CPU; a `GpuPlan` takes the place of `evaluate`.
// Nothing here calls a graphics API.
namespace sinew {

/// Where one instance stands and what it plays, for one frame. The shader reads these as they lie in memory.
struct GpuPlan {
    struct Step {
        std::uint32_t code = 0;
        float value = 0.0f;
    };

    Placement placement;
    std::array<std::uint32_t, 2> user{};  ///< The host's own. Sinew neither writes nor reads them.
    std::array<Step, 13> steps{};
};
static_assert(sizeof(GpuPlan) == 128);

/// A character's skeleton, skin, masks and clips, as the shader reads them.
class GpuRig {
public:
    /// As many matrices as fit the shared memory that every GPU has.
    static constexpr int max_joints = 682;

    /// The shader's storage buffers, by binding.
    enum Binding : unsigned {
        rig_binding,      ///< `buffer()`.
        plans_binding,    ///< `GpuPlan`s.
        chosen_binding,   ///< 32-bit numbers: a count, then the index of each plan to pose.
        palettes_binding  ///< Receives a palette for each chosen plan, end to end, in their order.
    };

    /// Takes the clips that the graph plays, then the others, as far as they are in memory and fit `max_bytes`. The
    /// default is the largest storage buffer that every GPU allows. Throws Error past `max_joints`.
    explicit GpuRig(Character character, std::size_t max_bytes = std::size_t{16} << 20);

    [[nodiscard]] const Character& character() const noexcept { return character_; }
    [[nodiscard]] std::span<const glm::vec4> buffer() const noexcept { return buffer_; }

    /// In GLSL 4.30. Dispatch a work group for each chosen plan, along X or in rows; spare groups do nothing.
    [[nodiscard]] std::string shader() const;

    /// Call after `update`, from any thread. The palette is then the one that `evaluate` gives with no modifiers.
    ///
    /// False if it is only near that: in a frozen or inertial transition, in a model-space layer, with a mask that the
    /// host has changed, with a clip that the rig lacks, or with more steps than fit. An instance of another character
    /// gets the rest pose.
    bool write_plan(const Instance& instance, GpuPlan& plan) const noexcept;

private:
    Character character_;
    std::vector<glm::vec4> buffer_;
    std::vector<std::uint16_t> clip_numbers_;  ///< By `ClipId`: its place in the buffer, or 0 if it has none.
    std::vector<int> frame_counts_;            ///< By that number.
};

}  // namespace sinew
