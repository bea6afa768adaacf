#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "analysis/analysis.h"
#include "sinew/character_file.h"

namespace sinew {

/// A character's model as it is drawn: the sources', with what is hidden set aside and with props added.
struct Appearance {
    std::shared_ptr<const Model> model;
    std::vector<int> source_meshes;   ///< For each mesh that shows: which of the sources' it is, or -1 for a prop's.
    std::vector<bool> shows_unasked;  ///< By mesh of the sources: whether it would show, `hide` and `show` aside.

    struct Prop {
        int slot = 0;             ///< Its own, in the model's skin.
        Affine joint_from_point;  ///< The slot's matrix is this times `point_from_prop`.
    };
    std::vector<Prop> props;
    std::vector<Problem> problems;
    std::map<std::filesystem::path, std::shared_ptr<const Sources>> prop_files;
};

/// `earlier` is null, or is of the same sources, and then saves reading the props again. Throws SpecError.
[[nodiscard]] std::shared_ptr<const Appearance> make_appearance(const Analysis& analysis, const CharacterFile& document,
                                                                const std::filesystem::path& character_file,
                                                                const Appearance* earlier);

/// 1 for a prop of a size that a body of this height could carry; else what makes it about half as long as that.
/// Throws Error if the file cannot be read.
[[nodiscard]] float carried_scale(const std::filesystem::path& prop, float height);

[[nodiscard]] Transform point_from_prop(const PropSpec& prop) noexcept;

}  // namespace sinew
