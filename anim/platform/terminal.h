#pragma once

namespace sinew {

[[nodiscard]] bool stderr_is_terminal() noexcept;

}  // namespace sinew
