/// Values laid end to end in shared memory. Both processes run one program, so plain data crosses as it lies.
#pragma once

#include "isolation/shared_memory.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/hosting/packet.hpp>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace wrasse::isolation {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

class Packer {
public:
    explicit Packer(SharedMemory& memory) : memory_{memory} {}

    template <Plain T>
    void put(const T& value) {
        append(std::as_bytes(std::span{&value, 1}));
    }
    template <std::ranges::contiguous_range List>
    void put_list(const List& list) {
        put(std::size(list));
        append(std::as_bytes(std::span{list}));
    }
    void put_message(const wrasse_type& type, const void* message, Time time) {
        const std::size_t size = cdr::encoded_size(type, message);
        put(time);
        put(size);
        cdr::encode_into(type, message, claim(size));
    }

    std::size_t size() const { return size_; }

private:
    void append(std::span<const std::byte> bytes) { std::ranges::copy(bytes, claim(bytes.size()).begin()); }
    std::span<std::byte> claim(std::size_t count) {
        size_ += count;
        return memory_.reserve(size_).subspan(size_ - count, count);
    }

    SharedMemory& memory_;
    std::size_t size_ = 0;
};

/// The bytes may be wrong, and may change as they are read. So each is read once, into memory of the reader's own, and
/// only the copy is judged. Throws std::runtime_error at what cannot be right.
class Unpacker {
public:
    explicit Unpacker(std::span<const std::byte> bytes) : rest_{bytes} {}

    /// Every pattern of bits must be a `T`, if the packer is not trusted.
    template <Plain T>
    T take() {
        T value{};
        std::memcpy(&value, next(1, sizeof value).data(), sizeof value);
        return value;
    }
    template <class List>
    List take_list() {
        const auto count = take<std::size_t>();
        const std::span<const std::byte> bytes = next(count, sizeof(typename List::value_type));
        List list(count, typename List::value_type{});
        std::ranges::copy(bytes, std::as_writable_bytes(std::span{list}).begin());
        return list;
    }
    hosting::Packet take_message(const wrasse_type& type) {
        const auto time = take<Time>();
        return hosting::decode(type, next(take<std::size_t>(), 1), time);
    }

private:
    std::span<const std::byte> next(std::size_t count, std::size_t width) {
        if (count > rest_.size() / width) throw std::runtime_error{"a value is cut off"};
        return std::exchange(rest_, rest_.subspan(count * width)).first(count * width);
    }

    std::span<const std::byte> rest_;
};

}  // namespace wrasse::isolation
