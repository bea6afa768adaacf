#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

#include "app/scene/rng.h"

// How a crowd's parties find their way about a round square. Places are (x, z), and all of it is measured in
// multiples of a person's size, so that it suits a fox or a giant.
namespace sinew {

struct Footing {
    glm::vec2 place{0.0f};
    glm::vec2 velocity{0.0f};
    float radius = 0.0f;
    int party = -1;
};

/// Where everyone was a moment ago, sorted into cells, so that each party can steer without waiting for the others.
class Neighbourhood {
public:
    void rebuild(std::span<const Footing> everyone, float half_side);

    /// Three rows of cells, each three wide, around `place`.
    [[nodiscard]] std::span<const Footing> row_near(glm::vec2 place, int row_offset) const noexcept;

    [[nodiscard]] std::size_t size_in_bytes() const noexcept;

private:
    [[nodiscard]] glm::ivec2 cell_of(glm::vec2 place) const noexcept;

    std::vector<Footing> sorted_;
    std::vector<int> cell_starts_;
    int side_ = 0;
};

/// One party's mind. It stands, strolls or runs for a while, then chooses again.
struct Wanderer {
    Rng rng;
    float pace = 0.0f;  ///< 0 stands, 1 walks and 2 runs, with every pace between.
    float course = 0.0f;
    double next_choice = 0.0;

    /// Chooses a new pace and course when it is time to.
    void choose(double time) noexcept;

    /// Radians a second, to the left: along the course, round the others, and back from the square's edge.
    /// `staleness` is the seconds since `others` was rebuilt.
    [[nodiscard]] float turn_rate(const Footing& self, float heading, const Neighbourhood& others, float staleness,
                                  float square_radius) noexcept;
};

}  // namespace sinew
