#pragma once

#include "import/collada/document.h"
#include "import/formats/curve.h"

namespace sinew::collada {

/// A <sampler>: keys, each of one or more numbers.
class Sampler {
public:
    /// Throws Error if it has fewer values than times.
    Sampler(const Document& document, Element sampler);

    std::vector<double> times;
    Numbers values;

    [[nodiscard]] bool steps() const;

    /// One of each key's numbers. There must be a key.
    [[nodiscard]] KeyCurve curve(std::size_t component) const;

private:
    [[nodiscard]] std::string_view interpolation(std::size_t key) const;
    [[nodiscard]] glm::vec2 handle(std::size_t key, std::size_t component, bool is_in) const;

    std::vector<std::string> interpolations_;
    Numbers in_tangents_;
    Numbers out_tangents_;
    KeyCurve::Beyond before_;
    KeyCurve::Beyond after_;
};

}  // namespace sinew::collada
