#pragma once

#include <bit>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include "core/spec_traits.h"
#include "pack/pack_format.h"

// The stored fields of the types that are not specs. A later release may add a field, but never change a name's
// meaning, or the layout of a type that is stored as plain bytes.
namespace sinew {

static_assert(std::endian::native == std::endian::little, "Packs are read and written in the machine's byte order.");
static_assert(sizeof(Vertex) == 60 && offsetof(Vertex, colour) == 32 && offsetof(Vertex, weights) == 44);
static_assert(sizeof(MorphOffset) == 28 && sizeof(Affine) == 48 && sizeof(Placement) == 16 && sizeof(SkinSlot) == 52);
static_assert(sizeof(FootworkKey) == 36);

template <class T, class... Types>
constexpr bool is_any_of = (std::is_same_v<T, Types> || ...);

template <class T>
constexpr bool is_plain_bytes =
    (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) ||
    is_any_of<T, glm::vec2, glm::vec3, glm::vec4, Vertex, MorphOffset, SkinSlot, Placement, FootworkKey>;

template <class T, class Visit>
void stored_fields(Visit&& visit) {
    if constexpr (std::is_same_v<T, Skeleton>) {
        visit("names", &T::names);
        visit("parents", &T::parents);
        visit("rest", &T::rest);
        visit("hidden", &T::hidden);
        visit("channel_names", &T::channel_names);
        visit("rest_channels", &T::rest_channels);
    } else if constexpr (std::is_same_v<T, MorphTarget>) {
        visit("name", &T::name);
        visit("channel", &T::channel);
        visit("offsets", &T::offsets);
    } else if constexpr (std::is_same_v<T, Mesh>) {
        visit("name", &T::name);
        visit("vertices", &T::vertices);
        visit("indices", &T::indices);
        visit("morphs", &T::morphs);
        visit("material", &T::material);
        visit("dual_quaternion_shares", &T::dual_quaternion_shares);
        visit("tangents", &T::tangents);
        visit("second_uvs", &T::second_uvs);
    } else if constexpr (std::is_same_v<T, TextureMap>) {
        visit("texture", &T::texture);
        visit("uses_second_uvs", &T::uses_second_uvs);
        visit("scale", &T::scale);
        visit("rotation", &T::rotation);
        visit("offset", &T::offset);
    } else if constexpr (std::is_same_v<T, Toon>) {
        visit("shade_colour", &T::shade_colour);
        visit("shade_map", &T::shade_map);
        visit("shift", &T::shift);
        visit("sharpness", &T::sharpness);
        visit("outline_width", &T::outline_width);
        visit("outline_colour", &T::outline_colour);
    } else if constexpr (std::is_same_v<T, Material>) {
        visit("name", &T::name);
        visit("colour", &T::colour);
        visit("texture", &T::texture);
        visit("alpha_cutoff", &T::alpha_cutoff);
        visit("roughness", &T::roughness);
        visit("metalness", &T::metalness);
        visit("is_translucent", &T::is_translucent);
        visit("draw_order", &T::draw_order);
        visit("is_double_sided", &T::is_double_sided);
        visit("is_unlit", &T::is_unlit);
        visit("normal_map", &T::normal_map);
        visit("normal_strength", &T::normal_strength);
        visit("surface_map", &T::surface_map);
        visit("mapped_metalness", &T::mapped_metalness);
        visit("occlusion_map", &T::occlusion_map);
        visit("occlusion_strength", &T::occlusion_strength);
        visit("emission", &T::emission);
        visit("emission_map", &T::emission_map);
        visit("toon", &T::toon);
    } else if constexpr (std::is_same_v<T, Texture>) {
        visit("name", &T::name);
        visit("bytes", &T::bytes);
        visit("width", &T::width);
        visit("height", &T::height);
        visit("wrap_u", &T::wrap_u);
        visit("wrap_v", &T::wrap_v);
        visit("is_blocky", &T::is_blocky);
    } else if constexpr (std::is_same_v<T, Model>) {
        visit("meshes", &T::meshes);
        visit("materials", &T::materials);
        visit("textures", &T::textures);
        visit("skin", &T::skin);
        visit("hidden_meshes", &T::hidden_meshes);
        visit("copyright", &T::copyright);
    } else if constexpr (std::is_same_v<T, Leg>) {
        visit("hip", &T::hip);
        visit("knee", &T::knee);
        visit("ankle", &T::ankle);
        visit("toes", &T::toes);
        visit("is_left", &T::is_left);
        visit("is_front", &T::is_front);
        visit("contact_channel", &T::contact_channel);
        visit("heel", &T::heel);
        visit("tip", &T::tip);
    } else if constexpr (std::is_same_v<T, Arm>) {
        visit("clavicle", &T::clavicle);
        visit("shoulder", &T::shoulder);
        visit("elbow", &T::elbow);
        visit("wrist", &T::wrist);
        visit("fingers", &T::fingers);
        visit("is_left", &T::is_left);
    } else if constexpr (std::is_same_v<T, BodyMap>) {
        visit("hips", &T::hips);
        visit("spine", &T::spine);
        visit("neck", &T::neck);
        visit("head", &T::head);
        visit("arms", &T::arms);
        visit("legs", &T::legs);
        visit("height", &T::height);
        visit("hip_height", &T::hip_height);
    } else if constexpr (std::is_same_v<T, ClipEvent>) {
        visit("name", &T::name);
        visit("time", &T::time);
        visit("duration", &T::duration);
        visit("value", &T::value);
    } else if constexpr (std::is_same_v<T, Footstep>) {
        visit("time", &T::time);
        visit("is_left", &T::is_left);
    } else if constexpr (std::is_same_v<T, Locator>) {
        visit("name", &T::name);
        visit("times", &T::times);
        visit("keys", &T::keys);
    } else if constexpr (std::is_same_v<T, Clip>) {
        visit("name", &T::name);
        visit("file", &T::file);
        visit("duration", &T::duration);
        visit("loops", &T::loops);
        visit("additive_reference", &T::additive_reference);
        visit("foot_downs", &T::foot_downs);
        visit("root_track", &T::root_track);
        visit("events", &T::events);
        visit("locators", &T::locators);
        visit("natural_rate", &T::natural_rate);
        visit("footwork", &T::footwork);
        visit("footsteps", &T::footsteps);
        visit("turning_joints", &T::turning_joints);
    } else if constexpr (std::is_same_v<T, Description>) {
        visit("skeleton", &T::skeleton);
        visit("model", &T::model);
        visit("body", &T::body);
        visit("clips", &T::clips);
        visit("graph", &T::graph);
        visit("post", &T::post);
    } else if constexpr (std::is_same_v<T, Role>) {
        visit("name", &T::name);
        visit("clip", &T::clip);
    } else if constexpr (std::is_same_v<T, PackedSamples>) {
        visit("size", &T::size);
        visit("checksum", &T::checksum);
    } else if constexpr (std::is_same_v<T, PackContents>) {
        visit("features", &T::features);  // First, so that a reader stops before what it cannot decode.
        visit("character", &T::description);
        visit("roles", &T::roles);
        visit("samples", &T::samples);
    } else {
        T::fields([&visit](const char* name, auto member, const char*) { visit(name, member); });
    }
}

/// Calls `visit(name, value)` for each stored field of `record`.
template <class Record, class Visit>
void for_each_stored(Record& record, const Visit& visit) {
    for_each_part(record, [&visit]<class Part>(Part& part) {
        stored_fields<std::remove_const_t<Part>>(
            [&](std::string_view name, auto member) { visit(name, part.*member); });
    });
}

/// A transform's ten floats in the stored order, which GLM's own layout of a quaternion need not be.
template <class T>
auto floats_of(T& transform) {
    auto& [move, turn, scale] = transform;
    return std::array{&move.x, &move.y, &move.z, &turn.x, &turn.y, &turn.z, &turn.w, &scale.x, &scale.y, &scale.z};
}

}  // namespace sinew
