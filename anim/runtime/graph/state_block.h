#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "core/padding.h"

namespace sinew {

/// Where a `T`, or the first of several, lives in every instance's block.
template <class T>
struct Slot {
    std::uint32_t offset = 0;
};

/// One instance's block of plain bytes.
class State {
public:
    explicit State(std::byte* block) noexcept : block_(block) {}

    template <class T>
    [[nodiscard]] T& operator[](Slot<T> slot) const noexcept {
        return *at(slot);
    }
    template <class T>
    [[nodiscard]] T* at(Slot<T> slot) const noexcept {
        return reinterpret_cast<T*>(block_ + slot.offset);
    }

private:
    std::byte* block_;
};

/// Hands out slots while a graph is compiled. A new block is all zeros.
class StateLayout {
public:
    /// Bytes that an instance takes along to a rebuilt graph which has a part of the same id and size.
    struct Kept {
        std::string id;
        std::uint32_t offset;
        std::size_t size;
    };

    template <class T>
    [[nodiscard]] Slot<T> add(std::size_t count = 1, std::size_t alignment = alignof(T)) {
        static_assert(std::is_trivially_copyable_v<T>);
        const std::size_t offset = (size_ + alignment - 1) / alignment * alignment;
        size_ = offset + count * sizeof(T);
        return {static_cast<std::uint32_t>(offset)};
    }

    template <class T>
    [[nodiscard]] Slot<T> add_kept(std::string id, std::size_t count = 1) {
        const Slot<T> slot = add<T>(count);
        kept_.push_back({std::move(id), slot.offset, count * sizeof(T)});
        return slot;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] const std::vector<Kept>& kept() const noexcept { return kept_; }

private:
    std::size_t size_ = 0;
    std::vector<Kept> kept_;
};

}  // namespace sinew
