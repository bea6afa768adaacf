#pragma once

#include <map>
#include <memory>

namespace sinew::gl {

/// What the GPU holds for shared, immutable objects, for as long as each one lives.
template <class Source, class Copy>
class SharedCache {
public:
    /// `make()` gives the copy, if there is none yet.
    Copy& get(const std::shared_ptr<const Source>& source, const auto& make) {
        auto found = entries_.find(source.get());
        // A new object may have the address of one that has gone.
        if (found != entries_.end() && !found->second.source.expired()) return found->second.copy;
        if (found != entries_.end()) entries_.erase(found);
        return entries_.emplace(source.get(), Entry{source, make()}).first->second.copy;
    }

    void drop_unused() {
        std::erase_if(entries_, [](const auto& entry) { return entry.second.source.expired(); });
    }

    [[nodiscard]] int size() const noexcept { return static_cast<int>(entries_.size()); }

private:
    struct Entry {
        std::weak_ptr<const Source> source;
        Copy copy;
    };

    std::map<const Source*, Entry> entries_;
};

}  // namespace sinew::gl
