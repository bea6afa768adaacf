#pragma once

#include <string>

#include "sinew/error.h"

namespace sinew::test {

/// The message of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
    try {
        (void)action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

}  // namespace sinew::test
