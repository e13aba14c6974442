#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

namespace wrasse::resnet {

/// Starts on a cache line, so that no vector straddles two. A large array asks for huge pages, since every frame
/// reads all of the weights.
template <class T>
struct AlignedAllocator {
    using value_type = T;

    T* allocate(std::size_t count) {
        const std::size_t unit = alignment(count);
        const std::size_t bytes = std::min<std::size_t>((count * sizeof(T) + unit - 1) / unit * unit, PTRDIFF_MAX);
        void* memory = operator new(bytes, std::align_val_t{unit});
        if (unit == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
        return static_cast<T*>(memory);
    }
    void deallocate(T* memory, std::size_t count) { operator delete(memory, std::align_val_t{alignment(count)}); }
    bool operator==(const AlignedAllocator&) const = default;

private:
    static constexpr std::size_t huge_page = 2 << 20;
    static std::size_t alignment(std::size_t count) { return count * sizeof(T) >= huge_page / 4 ? huge_page : 64; }
};

template <class T>
using Aligned = std::vector<T, AlignedAllocator<T>>;

}  // namespace wrasse::resnet
