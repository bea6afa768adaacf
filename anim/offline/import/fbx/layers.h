#pragma once

#include <map>
#include <optional>
#include <span>

#include "import/fbx/transform.h"
#include "import/formats/curve.h"

namespace sinew::fbx {

/// One property of one object, through all the layers of a take.
class AnimatedProperty {
public:
    [[nodiscard]] glm::vec3 at(double time) const noexcept;

    /// Appends all that it depends on. They last as long as it does.
    void list_curves(std::vector<const KeyCurve*>& curves) const;

private:
    friend class Layers;

    enum class Mode { replace, add, mix };

    /// How a layer combines with those below: number by number, or as a whole rotation or scale.
    enum class Meaning { numbers, rotation, scale };

    struct Layer {
        Mode mode = Mode::replace;
        Meaning meaning = Meaning::numbers;
        float percent = 100.0f;
        std::optional<KeyCurve> animated_percent;
        glm::vec3 value{0.0f};  ///< For the axes that have no curve.
        std::array<std::optional<KeyCurve>, 3> curves;
    };

    glm::vec3 rest_{0.0f};
    RotationOrder order_{};
    std::vector<Layer> layers_;
};

/// What the layers of one take animate.
class Layers {
public:
    Layers(const Objects& objects, const Record& take);

    [[nodiscard]] std::vector<std::string> properties_of(const Record& object) const;

    /// `rest` is its value where no layer gives one. `order` is the object's, for a rotation.
    [[nodiscard]] AnimatedProperty read(const Record& object, const std::string& property, const glm::vec3& rest,
                                        const RotationOrder& order = {0, 1, 2}) const;

    /// The AnimationCurve objects on that object's properties.
    [[nodiscard]] std::vector<const Record*> curves_of(const Record& object) const;

private:
    struct Use {
        const Record* layer = nullptr;
        const Record* curve_node = nullptr;
        bool is_base = false;
    };

    [[nodiscard]] std::span<const Use> uses_of(const Record& object, const std::string& property) const;

    const Objects& objects_;
    std::map<const Record*, std::map<std::string, std::vector<Use>>> uses_;  ///< By object and property, lowest first.
};

}  // namespace sinew::fbx
