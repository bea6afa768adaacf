#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "modifiers/feet.h"
#include "modifiers/goals.h"
#include "sinew/description.h"

namespace sinew {

/// A character's modifiers in their order, with the place of each one's state in an instance's block.
class ModifierList {
public:
    struct Entry {
        const Modifier* modifier;
        std::size_t offset = 0;
    };

    /// Refers to `description`. Throws SpecError.
    ModifierList(const Description& description, std::span<const std::string> parameter_names);
    ModifierList(const ModifierList&) = delete;
    ModifierList& operator=(const ModifierList&) = delete;

    [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }
    [[nodiscard]] const Subtrees& subtrees() const noexcept { return subtrees_; }
    [[nodiscard]] const Feet& feet() const noexcept { return feet_; }
    [[nodiscard]] const Goals& goals() const noexcept { return goals_; }

    // Each does for the whole list what `Modifier` does for one.
    [[nodiscard]] std::size_t state_size() const noexcept { return state_size_; }
    void start(std::byte* state) const noexcept;
    [[nodiscard]] bool has_work(const std::byte* state, const Ground* ground) const noexcept;
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept;
    void carry_over(std::byte* state, const ModifierList& old, const std::byte* old_state) const noexcept;

private:
    ModifierList(const Description& description, std::span<const std::string> parameter_names,
                 std::span<const Affine> rest);

    Subtrees subtrees_;
    Feet feet_;
    Goals goals_;
    std::vector<Entry> entries_;
    std::size_t state_size_ = 0;
};

}  // namespace sinew
