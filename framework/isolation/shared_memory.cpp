#include "isolation/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <stdexcept>

namespace wrasse::isolation {

SharedMemory::SharedMemory(std::size_t size)
    : file_{checked(memfd_create("wrasse", MFD_CLOEXEC | MFD_ALLOW_SEALING), "cannot make shared memory")} {
    checked(fcntl(descriptor(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL), "cannot seal shared memory");
    reserve(size);
}

SharedMemory::SharedMemory(Descriptor file) : file_{std::move(file)} { map_all(); }

SharedMemory::~SharedMemory() { munmap(mapped_.data(), mapped_.size()); }

std::span<std::byte> SharedMemory::reserve(std::size_t size) {
    if (size > mapped_.size()) map_all();
    if (size > mapped_.size()) {
        // Room to spare costs nothing until it is touched.
        checked(ftruncate(descriptor(), static_cast<off_t>(size + size / 2)), "cannot grow shared memory");
        map_all();
    }
    return mapped_;
}

std::span<std::byte> SharedMemory::first(std::size_t size) {
    if (size > mapped_.size()) map_all();
    if (size > mapped_.size()) throw std::runtime_error{"a message runs past the end of the shared memory"};
    return mapped_.first(size);
}

void SharedMemory::discard() { madvise(mapped_.data(), mapped_.size(), MADV_REMOVE); }

void SharedMemory::map_all() {
    struct stat status{};
    checked(fstat(descriptor(), &status), "cannot measure shared memory");
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size == mapped_.size()) return;
    void* address = mapped_.empty() ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor(), 0)
                                    : mremap(mapped_.data(), mapped_.size(), size, MREMAP_MAYMOVE);
    checked(address == MAP_FAILED ? -1 : 0, "cannot map shared memory");
    mapped_ = {static_cast<std::byte*>(address), size};
}

}  // namespace wrasse::isolation
