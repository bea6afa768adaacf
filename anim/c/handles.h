#pragma once

#include <exception>
#include <new>
#include <string_view>

#include "sinew/controller.h"
#include "sinew/sinew_c.h"

struct SinewCharacter {
    sinew::Character character;
};

struct SinewInstance {
    sinew::Instance instance;
    sinew::Controller controller;
};

struct SinewWorkspace {
    sinew::Workspace workspace;
};

namespace sinew::c {

/// Keeps `cause` for `sinew_last_error`, with no allocation.
SinewStatus failed(SinewStatus status, std::string_view cause) noexcept;

/// Null for an id that the character lacks.
[[nodiscard]] const char* name_of(const Character& character, SinewKind kind, int id) noexcept;

inline SinewStatus checked(bool is_good, const char* call) noexcept {
    return is_good ? SINEW_OK : failed(SINEW_BAD_ARGUMENT, call);
}

/// Runs a `call` that may allocate.
SinewStatus allocating(const auto& call) noexcept {
#ifdef __cpp_exceptions
    try {
        return call();
    } catch (const std::bad_alloc&) {
        return failed(SINEW_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {  // On Windows, from a path that is not UTF-8.
        return failed(SINEW_BAD_ARGUMENT, error.what());
    }
#else
    return call();
#endif
}

}  // namespace sinew::c
