#include "sinew/allocator.h"

#include <atomic>
#include <new>

#include "core/failure.h"

namespace sinew {
namespace {

std::atomic<Allocator*> host_allocator = nullptr;

}  // namespace

void set_allocator(Allocator* allocator) noexcept {
    host_allocator = allocator;
}

Allocator* detail::current_allocator() noexcept {
    return host_allocator;
}

void* detail::allocate(Allocator* from, std::size_t bytes, std::size_t alignment) {
    void* memory = from ? from->allocate(bytes, alignment) : ::operator new (bytes, std::align_val_t{alignment});
    if (!memory) raise_error(std::bad_alloc());
    return memory;
}

void detail::release(Allocator* from, void* memory, std::size_t bytes, std::size_t alignment) noexcept {
    from ? from->release(memory, bytes, alignment) : ::operator delete (memory, std::align_val_t{alignment});
}

}  // namespace sinew
