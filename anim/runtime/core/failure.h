#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <type_traits>

#include "sinew/error.h"

// The runtime's only `throw` and `catch`, so that it compiles with exceptions off.
namespace sinew {

/// With exceptions off, it prints the message and aborts.
template <class Failure>
[[noreturn]] void raise_error(const Failure& failure) {
#ifdef __cpp_exceptions
    throw failure;
#else
    std::fprintf(stderr, "sinew: %s\n", failure.what());
    std::abort();
#endif
}

/// Gives `call`'s `Result`, or else the `Caught` that it raised.
template <class Caught = std::exception, class Call>
std::invoke_result_t<Call> attempt(const Call& call) {
#ifdef __cpp_exceptions
    try {
        return call();
    } catch (const Caught& error) {
        return {std::nullopt, error.what()};
    }
#else
    return call();
#endif
}

template <class Value>
[[nodiscard]] Value value_or_raise(Result<Value> result) {
    if (!result.value) raise_error(Error(result.error));
    return std::move(*result.value);
}

}  // namespace sinew
