#pragma once

#include <string>
#include <string_view>

#include "import/source_rig.h"
#include "import/space.h"

// How requests and rigs cross between a program and sinew-import. Both are of one release, so this is no file format.
namespace sinew {

/// Raise it with any change to these bytes.
constexpr const char* import_protocol = "1";

struct ImportRequest {
    std::string path;
    SpaceOverrides space;
};

[[nodiscard]] std::string to_bytes(const ImportRequest& request);
[[nodiscard]] ImportRequest request_from(std::string_view bytes);

[[nodiscard]] std::string to_bytes(const SourceRig& rig);
[[nodiscard]] SourceRig source_rig_from(std::string_view bytes);

}  // namespace sinew
