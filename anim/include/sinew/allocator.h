#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace sinew {

/// The host's memory, for what grows with a game: instances, workspaces, clips' samples and matching's poses. Names,
/// meshes and compiled graphs come from `operator new`. Any thread that loads, or that makes instances, may call it.
class Allocator {
public:
    virtual ~Allocator() = default;

    /// Null if there is no room, which raises std::bad_alloc. `alignment` is at most 64.
    [[nodiscard]] virtual void* allocate(std::size_t bytes, std::size_t alignment) noexcept = 0;
    virtual void release(void* memory, std::size_t bytes, std::size_t alignment) noexcept = 0;
};

/// For all that is made from now on; null goes back to `operator new`. What is made keeps its allocator, and so do its
/// copies, so the allocator must outlive them.
void set_allocator(Allocator* allocator) noexcept;

namespace detail {

[[nodiscard]] Allocator* current_allocator() noexcept;
[[nodiscard]] void* allocate(Allocator* from, std::size_t bytes, std::size_t alignment);
void release(Allocator* from, void* memory, std::size_t bytes, std::size_t alignment) noexcept;

template <class Item>
struct HostAllocator {
    using value_type = Item;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    static constexpr std::size_t item_size = sizeof(Item);  // NOLINT(bugprone-sizeof-expression): it may be a pointer.

    HostAllocator() = default;
    template <class Other>
    HostAllocator(const HostAllocator<Other>& other) noexcept : from(other.from) {}
    bool operator==(const HostAllocator& other) const noexcept { return from == other.from; }

    [[nodiscard]] Item* allocate(std::size_t count) {
        return static_cast<Item*>(detail::allocate(from, count * item_size, alignof(Item)));
    }
    void deallocate(Item* items, std::size_t count) noexcept { release(from, items, count * item_size, alignof(Item)); }

    Allocator* from = current_allocator();
};

}  // namespace detail

template <class Item>
using HostVector = std::vector<Item, detail::HostAllocator<Item>>;

}  // namespace sinew
