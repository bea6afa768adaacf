#include "app/viewer/shell.h"

#include <exception>

namespace sinew::viewer {

void Shell::notify(std::string text, Severity severity) {
    constexpr std::size_t max_notices = 3;
    std::erase_if(notices, [&](const Notice& old) { return old.text == text; });
    if (notices.size() == max_notices) notices.erase(notices.begin());
    notices.push_back({std::move(text), severity});
}

void Shell::clear_errors() {
    std::erase_if(notices, [](const Notice& notice) { return notice.severity == Severity::error; });
}

bool Shell::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        notify(error.what(), Severity::error);
        return false;
    }
}

}  // namespace sinew::viewer
