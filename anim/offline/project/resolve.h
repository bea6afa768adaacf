#pragma once

#include <span>
#include <vector>

#include "project/built_clips.h"
#include "sinew/project.h"

// Keeping a document's roles, borrowed clips and graph in step. These throw SpecError.
namespace sinew {

/// The roles to tell the analysis of. Those filled by the document's own clips are no business of the analysis's.
[[nodiscard]] std::vector<Role> stated_roles(const Sources& sources, const CharacterFile& document);

[[nodiscard]] std::shared_ptr<const Analysis> study_document(std::shared_ptr<const Sources> sources,
                                                          const CharacterFile& document);

/// Gives the roles their clips' names in the library, where they use another that `find_clip` accepts.
void resolve_roles(const Sources& sources, CharacterFile& document);

/// Adds the roles that the analysis filled and the document does not mention, and lists the clips borrowed for them.
void adopt_roles(const Analysis& analysis, CharacterFile& document);

/// Takes out of `document` the roles that `project` detected, and the clips made only to stand in for missing ones.
void forget_detected(const Project& project, CharacterFile& document);

/// `analysis`, or a copy that has borrowed what the document asks for.
[[nodiscard]] std::shared_ptr<const Analysis> with_borrowed_clips(std::shared_ptr<const Analysis> analysis,
                                                               const CharacterFile& document);

void check_roles(const CharacterFile& document, std::span<const Clip> clips);

/// Makes the base layer play each role's clip in `document` wherever it played that role's clip in `before`.
void swap_role_clips(const CharacterFile& before, CharacterFile& document);

/// The roles idle, walk and run whose clips a written graph never plays.
[[nodiscard]] std::vector<RoleSpec> unplayed_roles(const CharacterFile& document);

}  // namespace sinew
