#include "import/source_bytes.h"

#include <fmt/core.h>
#include <concepts>
#include <cstring>
#include <type_traits>

#include "import/text.h"
#include "sinew/error.h"

namespace sinew {
namespace {

template <class Value, class... Types>
constexpr bool is_one_of = (std::same_as<std::remove_const_t<Value>, Types> || ...);

/// Structured bindings name every member, so a struct that gains one stops compiling here.
template <class Value, class Visit>
void visit_members(Value& value, Visit& visit) {
    if constexpr (is_one_of<Value, CrowdedVertex, NodeMotion, MorphMotion>) {
        auto& [a, b] = value;
        visit(a, b);
    } else if constexpr (is_one_of<Value, MorphTarget, TransformTracks, ClipPart, SourceMaterial, SourceSecondary>) {
        auto& [a, b, c] = value;
        visit(a, b, c);
    } else if constexpr (is_one_of<Value, ClipEvent, SourceMap, SourceSpring, Track<float>, Track<glm::vec3>,
                                   Track<glm::quat>>) {
        auto& [a, b, c, d] = value;
        visit(a, b, c, d);
    } else if constexpr (is_one_of<Value, SourceMorph>) {
        auto& [a, b, c, d, e] = value;
        visit(a, b, c, d, e);
    } else if constexpr (is_one_of<Value, SourceMesh, Problem>) {
        auto& [a, b, c, d, e, f] = value;
        visit(a, b, c, d, e, f);
    } else if constexpr (is_one_of<Value, Texture>) {
        auto& [a, b, c, d, e, f, g] = value;
        visit(a, b, c, d, e, f, g);
    } else if constexpr (is_one_of<Value, Mesh>) {
        auto& [a, b, c, d, e, f, g, h] = value;
        visit(a, b, c, d, e, f, g, h);
    } else if constexpr (is_one_of<Value, SourceNode>) {
        auto& [a, b, c, d, e, f, g, h, i] = value;
        visit(a, b, c, d, e, f, g, h, i);
    } else if constexpr (is_one_of<Value, SourceClip>) {
        auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
    } else if constexpr (is_one_of<Value, Material>) {
        auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s);
    } else {
        auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m);
    }
}

/// Walks a value down to runs of plain bytes, and hands those to `Stream::bytes`.
template <class Stream>
struct Walker {
    Stream stream;

    template <class... Values>
    void operator()(Values&... values) {
        (walk(values), ...);
    }

    template <class Value>
    void walk(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            stream.bytes(&value, sizeof value);
        } else if constexpr (requires { value.data(); }) {
            std::size_t size = value.size();
            stream.bytes(&size, sizeof size);
            if constexpr (!std::is_const_v<Value>) value.resize(size);
            if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
                if (size > 0) stream.bytes(value.data(), size * sizeof value[0]);
            } else {
                for (auto& item : value) walk(item);
            }
        } else if constexpr (requires { value.has_value(); }) {
            bool is_set = value.has_value();
            stream.bytes(&is_set, sizeof is_set);
            if constexpr (!std::is_const_v<Value>) {
                if (is_set) value.emplace();
            }
            if (value) walk(*value);
        } else {
            visit_members(value, *this);
        }
    }
};

struct Writer {
    std::string output;

    void bytes(const void* data, std::size_t size) { output.append(static_cast<const char*>(data), size); }
};

struct Reader {
    std::string_view input;

    void bytes(void* data, std::size_t size) {
        if (size > input.size()) throw Error("the importer's answer was cut short");
        std::memcpy(data, input.data(), size);
        input.remove_prefix(size);
    }
};

}  // namespace

std::string to_bytes(const SourceRig& rig) {
    Walker<Writer> walker;
    walker(rig);
    return std::move(walker.stream.output);
}

SourceRig source_rig_from(std::string_view bytes) {
    SourceRig rig;
    Walker<Reader>{{bytes}}(rig);
    return rig;
}

std::string to_bytes(const ImportRequest& request) {
    const SpaceOverrides& space = request.space;
    return fmt::format("{:d} +{} {} {}", space.left_handed, space.up, space.unit ? fmt::format("{}", *space.unit) : "-",
                       request.path);
}

ImportRequest request_from(std::string_view bytes) {
    ImportRequest request;
    request.space.left_handed = take_word(bytes) == "1";
    request.space.up = take_word(bytes).substr(1);
    request.space.unit = to_number(take_word(bytes));
    request.path = bytes.substr(1);
    return request;
}

}  // namespace sinew
