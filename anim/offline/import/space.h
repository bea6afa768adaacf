#pragma once

#include <optional>
#include <string>

namespace sinew {

/// Corrects files that misstate their space. What is set replaces what every file declares.
struct SpaceOverrides {
    std::string up;              ///< x, y, z, -x, -y or -z; empty to trust the file.
    std::optional<double> unit;  ///< Metres per unit.
    bool left_handed = false;

    bool operator==(const SpaceOverrides&) const = default;
};

}  // namespace sinew
