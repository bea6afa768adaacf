#pragma once

#include "analysis/analysis.h"

namespace sinew {

/// Gives `analysis` its model. Each vertex that has more than four weights gets the four, and the values for them, that
/// keep it nearest to where all of them would put it in the clips. What remains is reported.
void fit_weights(Analysis& analysis);

}  // namespace sinew
