#pragma once

#include <map>
#include <string>
#include <vector>

#include "sinew/graph_spec.h"
#include "sinew/instance.h"

// The parameter values at which a graph is worth trying.
namespace sinew {

using ParameterValues = std::map<std::string, float>;

void set_parameters(const ParameterValues& values, Instance& instance);

/// Such as " with speed at 2.1"; empty for no values.
[[nodiscard]] std::string describe_parameters(const ParameterValues& values);

/// Values spread over every blend under `node`, one blend at a time. `node` is one of the character's own.
[[nodiscard]] std::vector<ParameterValues> blend_settings(const Character& character, const NodeSpec& node);

/// `values`, with any speed that is past the fastest clip of a blend under `node` brought down to that clip's, as a
/// controller would. `node` is one of the character's own.
[[nodiscard]] ParameterValues slowed_for(const Character& character, const NodeSpec& node, ParameterValues values);

/// `values`, changed as little as will meet the conditions. A number that must change goes to where a clip plays
/// alone, if it can, as a controller would set it.
[[nodiscard]] ParameterValues meeting(const Character& character, const std::vector<ConditionSpec>& conditions,
                                      ParameterValues values);

}  // namespace sinew
