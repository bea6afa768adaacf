#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace sinew {

/// Thrown by loading and building, never by a frame. The message names the file, the place and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The machine failed and not the input: a write did not go through, or there is no OpenGL.
class MachineError : public Error {
public:
    using Error::Error;
};

/// What a `try_` call gives in place of throwing: a value, or else the error's message.
template <class Value>
struct [[nodiscard]] Result {
    std::optional<Value> value;
    std::string error;

    explicit operator bool() const noexcept { return value.has_value(); }
};

}  // namespace sinew
