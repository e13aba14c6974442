#pragma once

#include <wrasse/launch/descriptor.hpp>

#include <cstddef>
#include <span>

namespace wrasse::isolation {

using launch::checked;
using launch::Descriptor;

/// Memory that two processes map. It has no name, so it goes with them, and it cannot shrink, so neither can pull a
/// page from under the other. Failures throw std::runtime_error.
class SharedMemory {
public:
    explicit SharedMemory(std::size_t size);
    /// Maps what another process made.
    explicit SharedMemory(Descriptor file);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    /// At least `size` bytes, grown if need be. The contents stay, but may move.
    std::span<std::byte> reserve(std::size_t size);
    /// The first `size` bytes, which the other process may have added.
    std::span<std::byte> first(std::size_t size);
    /// Gives the pages back to the system, and so zeroes them.
    void discard();

    int descriptor() const { return file_.number(); }

private:
    void map_all();

    Descriptor file_;
    std::span<std::byte> mapped_;
};

}  // namespace wrasse::isolation
