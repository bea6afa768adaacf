#pragma once

#include <string_view>

namespace sinew {

struct Analysis;

/// Whether a role is a start, a stop, a pivot or a turn.
[[nodiscard]] bool is_manoeuvre_role(std::string_view role) noexcept;

/// Gives those roles, where they are open, to clips that have none. A clip's name must suggest one, and its path
/// decides which.
void pick_manoeuvres(Analysis& analysis);

}  // namespace sinew
