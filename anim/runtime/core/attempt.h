#pragma once

#include <exception>
#include <type_traits>

#include "sinew/error.h"

namespace sinew {

template <class Call>
Result<std::invoke_result_t<Call>> attempt(const Call& call) noexcept {
    try {
        return {call()};
    } catch (const std::exception& error) {
        return {std::nullopt, error.what()};
    }
}

}  // namespace sinew
