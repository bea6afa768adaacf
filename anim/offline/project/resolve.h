#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/analysis.h"
#include "sinew/character_file.h"

// Steps from a character file as authored to one that is resolved. These throw SpecError.
namespace sinew {

/// Gives the roles their clips' names in the sources, where they use another that `find_clip` accepts.
void resolve_role_names(const Sources& sources, CharacterFile& document);

/// The clips that the file cuts out of those that `measured` has.
[[nodiscard]] std::vector<ClipCut> stated_cuts(const Analysis& measured, const CharacterFile& document);

/// The clips that the file leaves out, and does not merely rename.
[[nodiscard]] std::vector<std::string> left_out_clips(const CharacterFile& document);

/// The roles to tell the analysis of. It knows nothing of the other clips that the file makes.
[[nodiscard]] std::vector<Role> stated_roles(const Analysis& measured, std::span<const ClipCut> cuts,
                                             const CharacterFile& document);

/// Adds the roles that the analysis filled and the file does not mention, and lists the clips borrowed for them.
void add_detected_roles(const Analysis& analysis, CharacterFile& document);

/// Fills in the lean, the constraints and the springs, where the file says nothing of them and there are any.
void add_detected_post(const Analysis& analysis, PostSpec& post);

/// `analysis`, or a copy that has borrowed what the file asks for.
[[nodiscard]] std::shared_ptr<const Analysis> with_borrowed_clips(std::shared_ptr<const Analysis> analysis,
                                                                  const CharacterFile& document);

/// The filled roles.
[[nodiscard]] std::vector<Role> checked_roles(const CharacterFile& file, std::span<const Clip> clips);

/// The roles idle, walk and run whose clips a written graph never plays.
[[nodiscard]] std::vector<RoleSpec> unplayed_roles(const CharacterFile& document);

}  // namespace sinew
