#pragma once

#include <memory>

#include "sinew/post_spec.h"

namespace sinew {

struct Analysis;

/// What swings and what follows, on the staged skeleton: as the model's file states it, or else as it is found.
struct Secondary {
    SpringsSpec springs;
    std::vector<ConstraintSpec> constraints;
};

[[nodiscard]] std::shared_ptr<const Secondary> find_secondary(const Analysis& analysis);

}  // namespace sinew
