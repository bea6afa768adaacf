#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sinew {

/// Assimp discards the keys outside a take's range, and aborts if that leaves a node with none. Real files have
/// stale ranges, and keys just outside a sound range shape the motion inside it. So every range is widened before
/// Assimp sees it, each to a length of its own, by which the take is known afterwards.
class TakeRanges {
public:
    /// Seconds on the clock of the keys that Assimp gives.
    struct Range {
        double start = 0.0;
        double duration = 0.0;
    };

    /// Widens the ranges in an FBX file's bytes, binary or ASCII.
    explicit TakeRanges(std::string& bytes);

    /// The true range of the take for which Assimp reports this length. None if the take had no range.
    [[nodiscard]] std::optional<Range> find(double widened_seconds) const;

private:
    std::vector<Range> ranges_;
};

}  // namespace sinew
