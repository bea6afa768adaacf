#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "renderer/gl/objects.h"

namespace sinew::gl {

/// Each one defines its name, in capitals, in both stages.
enum Feature : unsigned {
    dual_quaternions = 1U << 0,
    morphs = 1U << 1,
    heat = 1U << 2,
    textured = 1U << 3,
    alpha_cut = 1U << 4,
    depth_only = 1U << 5,
    ghost = 1U << 6,
    wires = 1U << 7,
    gridded = 1U << 8,
    unshadowed = 1U << 9,
    fine = 1U << 10,
    shadow = 1U << 11,
    normal_mapped = 1U << 12,
    surface_mapped = 1U << 13,
    occlusion_mapped = 1U << 14,
    emission_mapped = 1U << 15,
    shade_mapped = 1U << 16,
    translucent = 1U << 17,
    unlit = 1U << 18,
    toon = 1U << 19,
    outline = 1U << 20,
    surface_view = 1U << 21,
};

/// The program in use. Setting a uniform that it lacks does nothing.
struct Program {
    GLuint name = 0;

    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, const glm::vec2& value) const;
    void set(const char* uniform, const glm::vec4& value) const;
    void set(const char* uniform, std::span<const glm::vec4> values) const;
};

/// The programs made from shaders/, each compiled when it is first used.
class Shaders {
public:
    /// The names are literals. With no fragment stage, `position` and `normal` go to transform feedback.
    /// Throws MachineError if the driver refuses the source.
    Program use(std::string_view vertex, std::string_view fragment, unsigned features = 0);

    /// A compute shader from shaders/.
    Program use_compute(std::string_view name);
    Program use_compute_source(const std::string& source);

private:
    std::map<std::string, Object<Kind::program>> compute_programs_;
    std::map<std::tuple<std::string_view, std::string_view, unsigned>, Object<Kind::program>> programs_;
};

}  // namespace sinew::gl
