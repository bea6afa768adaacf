#pragma once

#include <memory>
#include <utility>

#include "analysis/analysis.h"

namespace sinew {

inline Analysis analyse_with_roles(std::shared_ptr<const Sources> sources, const AnalysisOverrides& overrides = {},
                                   const Lender& lender = {}) {
    return with_roles(analyse_sources(std::move(sources), overrides.body, overrides.retarget), overrides.roles, lender);
}

}  // namespace sinew
