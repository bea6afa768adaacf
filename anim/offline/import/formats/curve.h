#pragma once

#include <vector>

#include <glm/vec2.hpp>

namespace sinew {

/// One animated number, as FBX and Collada store it.
struct KeyCurve {
    enum class Segment { linear, bezier, hold, take_next };
    enum class Beyond { constant, slope, repeat, repeat_with_offset, mirror };

    struct Key {
        double time = 0.0;
        float value = 0.0f;
        Segment segment = Segment::linear;  ///< From this key to the next.
        glm::vec2 in{0.0f};                 ///< A Bézier's handles, as seconds and value. This one is subtracted
        glm::vec2 out{0.0f};                ///< from the key, and this one added.
    };

    struct Extrapolation {
        Beyond kind = Beyond::constant;
        int repeats = -1;  ///< Negative for ever.
    };

    std::vector<Key> keys;  ///< In time order; at least one.
    Extrapolation before;
    Extrapolation after;

    [[nodiscard]] float at(double time) const noexcept;
    [[nodiscard]] bool moves() const noexcept;

private:
    [[nodiscard]] float between_keys(double time) const noexcept;
    [[nodiscard]] float beyond_keys(double time) const noexcept;
};

}  // namespace sinew
