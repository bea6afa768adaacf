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
    int party = -1;  ///< None for the bystander.
};

/// Where everyone was a moment ago, sorted into cells, so that each party can steer without waiting for the others.
class Neighbourhood {
public:
    void rebuild(std::span<const Footing> everyone, float half_side);

    /// Three rows of cells, each three wide, around `place`.
    [[nodiscard]] std::span<const Footing> row_near(glm::vec2 place, int row_offset) const noexcept;

    /// The parties in the cells within `reach` of `place`, in order of cell.
    [[nodiscard]] std::vector<int> parties_near(glm::vec2 place, float reach) const;

    [[nodiscard]] std::size_t size_in_bytes() const noexcept;

private:
    [[nodiscard]] glm::ivec2 cell_of(glm::vec2 place) const noexcept;

    std::vector<Footing> sorted_;
    std::vector<int> cell_starts_;
    int side_ = 0;
};

/// What a party does about the others until it next thinks.
struct Dodge {
    float turn_rate = 0.0f;    ///< Radians a second, to the left.
    glm::vec2 sidestep{0.0f};  ///< A velocity, for what turning is too late for.
};

/// One party's mind. It stands, strolls or runs for a while, then chooses again.
struct Wanderer {
    Rng rng;
    float pace = 0.0f;  ///< 0 stands, 1 walks and 2 runs, with every pace between.
    float course = 0.0f;
    double next_choice = 0.0;

    /// Chooses a new pace and course when it is time to.
    void choose(double time) noexcept;

    /// Along the course, round the others, and back from the square's edge. `staleness` is the seconds since `others`
    /// was rebuilt.
    [[nodiscard]] Dodge steer(const Footing& self, float heading, const Neighbourhood& others, float staleness,
                              float square_radius) noexcept;
};

}  // namespace sinew
