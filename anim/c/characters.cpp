#include <algorithm>
#include <array>
#include <forward_list>
#include <mutex>

#include "anim/c/handles.h"
#include "sinew/attachment.h"
#include "sinew/description.h"
#include "sinew/ik.h"
#include "sinew/pack.h"

static_assert(sizeof(SinewVertex) == sizeof(sinew::Vertex) &&
              offsetof(SinewVertex, slots) == offsetof(sinew::Vertex, slots));

namespace sinew::c {
namespace {

thread_local std::array<char, 1024> last_error{};

struct Callbacks final : Allocator {
    explicit Callbacks(const SinewAllocator& given) : host(given) {}

    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        return host.allocate(host.user, bytes, alignment);
    }
    void release(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        host.release(host.user, memory, bytes, alignment);
    }

    SinewAllocator host;
};

SinewStatus loaded(const Result<Character>& result, SinewCharacter** character) {
    if (result.error == std::bad_alloc().what()) return failed(SINEW_OUT_OF_MEMORY, "out of memory");
    if (!result.value) return failed(SINEW_BAD_PACK, result.error);
    *character = new SinewCharacter{*result.value};
    return SINEW_OK;
}

}  // namespace

const char* name_of(const Character& character, SinewKind kind, int id) noexcept {
    if (id < 0) return nullptr;
    const auto in = [id](std::span<const std::string> names) {
        return id < std::ssize(names) ? names[id].c_str() : nullptr;
    };
    switch (kind) {
        case SINEW_JOINT: return in(character.joint_names());
        case SINEW_CHANNEL: return in(character.channel_names());
        case SINEW_CLIP: return in(character.clip_names());
        case SINEW_EVENT: return in(character.event_names());
        case SINEW_PARAMETER: return in(character.parameter_names());
        case SINEW_LAYER: return in(character.layer_names());
        case SINEW_MASK: return in(character.mask_names());
        case SINEW_GOAL: return id < goal_count(character) ? goal_name(character, GoalId{id}).data() : nullptr;
        case SINEW_ATTACH_POINT:
            return id < attach_point_count(character) ? attach_point_name(character, AttachPointId{id}).data()
                                                      : nullptr;
    }
    return nullptr;
}

SinewStatus failed(SinewStatus status, std::string_view cause) noexcept {
    last_error[cause.copy(last_error.data(), last_error.size() - 1)] = '\0';
    return status;
}

}  // namespace sinew::c

using namespace sinew::c;

const char* sinew_last_error() {
    return last_error.data();
}

SinewStatus sinew_set_allocator(const SinewAllocator* allocator) {
    if (allocator && !(allocator->allocate && allocator->release))
        return failed(SINEW_BAD_ARGUMENT, "sinew_set_allocator: a function is null");
    // What was made with an earlier one still frees through it.
    static std::mutex mutex;
    static std::forward_list<Callbacks> all;
    const std::lock_guard lock(mutex);
    return allocating([allocator] {
        sinew::set_allocator(allocator ? &all.emplace_front(*allocator) : nullptr);
        return SINEW_OK;
    });
}

SinewStatus sinew_load_pack(const char* path, SinewCharacter** character) {
    if (!path || !character) return failed(SINEW_BAD_ARGUMENT, "sinew_load_pack: a pointer is null");
    *character = nullptr;
    return allocating([=] { return loaded(sinew::try_load_pack(reinterpret_cast<const char8_t*>(path)), character); });
}

SinewStatus sinew_load_pack_bytes(const void* bytes, size_t size, SinewCharacter** character) {
    if (!bytes || !character) return failed(SINEW_BAD_ARGUMENT, "sinew_load_pack_bytes: a pointer is null");
    *character = nullptr;
    const std::span pack(static_cast<const std::byte*>(bytes), size);
    return allocating([=] { return loaded(sinew::try_load_pack(sinew::pack_in_memory(pack)), character); });
}

void sinew_free_character(SinewCharacter* character) {
    delete character;
}

const char* sinew_name(const SinewCharacter* character, SinewKind kind, int32_t id) {
    return character ? name_of(character->character, kind, id) : nullptr;
}

int32_t sinew_find(const SinewCharacter* character, SinewKind kind, const char* name) {
    for (int id = 0; const char* known = name ? sinew_name(character, kind, id) : nullptr; ++id) {
        if (std::string_view(known) == name) return id;
    }
    return -1;
}

int32_t sinew_find_state(const SinewCharacter* character, int32_t layer, const char* name) {
    if (!character || !name) return -1;
    return static_cast<int>(character->character.find_state(sinew::LayerId{layer}, name).value_or(sinew::StateId{-1}));
}

float sinew_walk_speed(const SinewCharacter* character) {
    return character ? character->character.description().gait_speeds().walk : 0.0f;
}

float sinew_run_speed(const SinewCharacter* character) {
    return character ? character->character.description().gait_speeds().run : 0.0f;
}

int32_t sinew_mesh_count(const SinewCharacter* character) {
    return character ? static_cast<int>(character->character.model().meshes.size()) : 0;
}

SinewStatus sinew_get_mesh(const SinewCharacter* character, int32_t index, SinewMesh* mesh) {
    if (!mesh || index < 0 || index >= sinew_mesh_count(character))
        return failed(SINEW_BAD_ARGUMENT, "sinew_get_mesh: a pointer is null, or there is no such mesh");
    const sinew::Model& model = character->character.model();
    const sinew::Mesh& found = model.meshes[index];
    const sinew::Material& material = model.materials[found.material];
    *mesh = {.vertices = reinterpret_cast<const SinewVertex*>(found.vertices.data()),
             .vertex_count = found.vertices.size(),
             .indices = found.indices.data(),
             .index_count = found.indices.size(),
             .alpha_cutoff = material.alpha_cutoff};
    std::copy_n(&material.colour.x, 4, mesh->colour);
    if (material.texture < 0) return SINEW_OK;
    const sinew::Texture& texture = model.textures[material.texture];
    mesh->texture = texture.bytes.data();
    mesh->texture_size = texture.bytes.size();
    mesh->texture_width = texture.width;
    return SINEW_OK;
}
