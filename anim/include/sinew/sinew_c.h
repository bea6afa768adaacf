#pragma once

#include <stddef.h>
#include <stdint.h>

// What a game does in a frame, for C and for any language that calls it; link sinew::c, a shared library.
// The rules of space and of threads are those of the C++ calls that these stand for. Strings are UTF-8.
// An id counts from 0, and -1 is none. Nothing throws, and a null handle is a bad argument.

#if defined(_WIN32) && defined(SINEW_EXPORTS)
#define SINEW_API __declspec(dllexport)
#elif defined(_WIN32)
#define SINEW_API __declspec(dllimport)
#elif defined(__EMSCRIPTEN__)
#define SINEW_API __attribute__((used))
#else
#define SINEW_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SinewCharacter SinewCharacter;
typedef struct SinewInstance SinewInstance;  ///< With its own controller. It keeps its character alive.
typedef struct SinewWorkspace SinewWorkspace;

typedef enum SinewStatus {
    SINEW_OK,
    SINEW_BAD_ARGUMENT,
    SINEW_BAD_PACK,  ///< Missing, damaged, or from a newer Sinew.
    SINEW_BAD_SAVE,  ///< Damaged, or from another character or release.
    SINEW_OUT_OF_MEMORY
} SinewStatus;

/// The cause of this thread's last failure. It lasts until the next one.
SINEW_API const char* sinew_last_error(void);

/// As `sinew::Allocator`.
typedef struct SinewAllocator {
    void* (*allocate)(void* user, size_t bytes, size_t alignment);
    void (*release)(void* user, void* memory, size_t bytes, size_t alignment);
    void* user;
} SinewAllocator;

/// It is copied. Null goes back to the default.
SINEW_API SinewStatus sinew_set_allocator(const SinewAllocator* allocator);

/// The top three rows of a matrix for column vectors.
typedef struct SinewAffine {
    float rows[3][4];
} SinewAffine;

typedef struct SinewPlacement {
    float position[3];
    float heading;
} SinewPlacement;

// Characters

SINEW_API SinewStatus sinew_load_pack(const char* path, SinewCharacter** character);
/// The bytes may be freed afterwards.
SINEW_API SinewStatus sinew_load_pack_bytes(const void* bytes, size_t size, SinewCharacter** character);
SINEW_API void sinew_free_character(SinewCharacter* character);

typedef enum SinewKind {
    SINEW_JOINT,
    SINEW_CHANNEL,
    SINEW_CLIP,
    SINEW_EVENT,
    SINEW_PARAMETER,
    SINEW_LAYER,
    SINEW_MASK,
    SINEW_GOAL,
    SINEW_ATTACH_POINT
} SinewKind;

/// Null past the last id. It lasts as long as the character.
SINEW_API const char* sinew_name(const SinewCharacter* character, SinewKind kind, int32_t id);
SINEW_API int32_t sinew_find(const SinewCharacter* character, SinewKind kind, const char* name);
SINEW_API int32_t sinew_find_state(const SinewCharacter* character, int32_t layer, const char* name);
SINEW_API float sinew_walk_speed(const SinewCharacter* character);
SINEW_API float sinew_run_speed(const SinewCharacter* character);

/// As `sinew::Vertex`.
typedef struct SinewVertex {
    float position[3];
    float normal[3];
    float uv[2];
    uint8_t colour[4];
    uint16_t slots[4];
    float weights[4];
} SinewVertex;

/// A mesh with its material's base colour. The pointers last as long as the character.
typedef struct SinewMesh {
    const SinewVertex* vertices;
    size_t vertex_count;
    const uint32_t* indices;
    size_t index_count;
    const uint8_t* texture;  ///< An image file's bytes if `texture_width` is 0, and else RGBA pixels. May be null.
    size_t texture_size;
    int32_t texture_width;
    float colour[4];
    float alpha_cutoff;
} SinewMesh;

SINEW_API int32_t sinew_mesh_count(const SinewCharacter* character);
SINEW_API SinewStatus sinew_get_mesh(const SinewCharacter* character, int32_t index, SinewMesh* mesh);

// Instances

SINEW_API SinewStatus sinew_new_instance(const SinewCharacter* character, SinewInstance** instance);
SINEW_API void sinew_free_instance(SinewInstance* instance);
/// Keep one for each thread.
SINEW_API SinewStatus sinew_new_workspace(const SinewCharacter* character, SinewWorkspace** workspace);
SINEW_API void sinew_free_workspace(SinewWorkspace* workspace);

SINEW_API SinewStatus sinew_set(SinewInstance* instance, int32_t parameter, float value);
/// Turns to face a velocity in world space, and goes. Call it before each update, with that update's seconds.
SINEW_API SinewStatus sinew_go(SinewInstance* instance, float velocity_x, float velocity_z, float seconds);
/// The same while facing `heading`.
SINEW_API SinewStatus sinew_go_facing(SinewInstance* instance, float velocity_x, float velocity_z, float heading,
                                      float seconds);
/// With no `mask`, the layer's own.
SINEW_API SinewStatus sinew_play(SinewInstance* instance, int32_t clip, int32_t layer, int32_t mask, float fade,
                                 float rate);
SINEW_API SinewStatus sinew_stop(SinewInstance* instance, int32_t layer, float fade);
SINEW_API SinewStatus sinew_go_to_state(SinewInstance* instance, int32_t layer, int32_t state, float fade);
/// Holds a morph weight. With a null `value`, it is animated again.
SINEW_API SinewStatus sinew_set_channel(SinewInstance* instance, int32_t channel, const float* value);
/// `position` is three floats, in world space.
SINEW_API SinewStatus sinew_set_goal(SinewInstance* instance, int32_t goal, const float* position, float weight);

SINEW_API SinewStatus sinew_update(SinewInstance* instance, double seconds);
SINEW_API SinewStatus sinew_get_placement(const SinewInstance* instance, SinewPlacement* placement);
SINEW_API SinewStatus sinew_set_placement(SinewInstance* instance, const SinewPlacement* placement);
SINEW_API SinewStatus sinew_get_root_motion(const SinewInstance* instance, SinewPlacement* step);
/// The base layer's, or "".
SINEW_API const char* sinew_state(const SinewInstance* instance);

/// As `sinew::Event`.
typedef struct SinewEvent {
    int32_t id;
    float offset;
    float weight;
    int32_t clip;
    int32_t layer;
    float duration;
    float value;
} SinewEvent;

/// The host's terrain. `below` gives the height under a point of three floats, and may change `normal` from straight
/// up.
typedef struct SinewGround {
    float (*below)(void* user, const float* point, float* normal);
    void* user;
} SinewGround;

/// With a null `ground`, the floor is level with the placement.
SINEW_API SinewStatus sinew_evaluate(SinewInstance* instance, SinewWorkspace* workspace, const SinewGround* ground);

// Each of these gives a list and sets `count`. It lasts until the instance is next updated or evaluated.
SINEW_API const SinewEvent* sinew_events(const SinewInstance* instance, size_t* count);
SINEW_API const SinewAffine* sinew_palette(const SinewInstance* instance, size_t* count);
SINEW_API const float* sinew_channels(const SinewInstance* instance, size_t* count);
/// By joint. Empty unless `instance` was the last to be evaluated in `workspace`.
SINEW_API const SinewAffine* sinew_model_pose(const SinewInstance* instance, const SinewWorkspace* workspace,
                                              size_t* count);
/// Likewise, it needs the workspace that `instance` was just evaluated in.
SINEW_API SinewStatus sinew_world_from_point(const SinewInstance* instance, const SinewWorkspace* workspace,
                                             int32_t point, SinewAffine* world_from_point);

SINEW_API size_t sinew_saved_size(const SinewInstance* instance);
SINEW_API SinewStatus sinew_save(const SinewInstance* instance, void* bytes, size_t size);
SINEW_API SinewStatus sinew_restore(SinewInstance* instance, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
