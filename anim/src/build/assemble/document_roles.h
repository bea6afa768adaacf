#pragma once

#include <span>
#include <vector>

#include "build/assemble/built_clips.h"
#include "build/assemble/project.h"

// Keeping a document's roles, borrowed clips and graph in step. These throw SpecError.
namespace sinew {

/// The roles to tell the study of. Those filled by the document's own clips are no business of the study's.
[[nodiscard]] std::vector<Role> stated_roles(const Library& library, const Document& document);

[[nodiscard]] std::shared_ptr<const Study> study_document(std::shared_ptr<const Library> library,
                                                          const Document& document);

/// Gives the roles their clips' names in the library, where they use another that `find_clip` accepts.
void resolve_roles(const Library& library, Document& document);

/// Adds the roles that the study filled and the document does not mention, and lists the clips borrowed for them.
void adopt_roles(const Study& study, Document& document);

/// Takes out of `document` the roles that `project` detected, and the clips made only to stand in for missing ones.
void forget_detected(const Project& project, Document& document);

/// `study`, or a copy that has borrowed what the document asks for.
[[nodiscard]] std::shared_ptr<const Study> with_borrowed_clips(std::shared_ptr<const Study> study,
                                                               const Document& document);

void check_roles(const Document& document, std::span<const Clip> clips);

/// Makes the base layer play each role's clip in `document` wherever it played that role's clip in `before`.
void swap_role_clips(const Document& before, Document& document);

/// The roles idle, walk and run whose clips a written graph never plays.
[[nodiscard]] std::vector<RoleSpec> unplayed_roles(const Document& document);

}  // namespace sinew
