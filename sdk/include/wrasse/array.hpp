/// The two kinds of field whose size varies: immutable, and shared rather than copied.
#pragma once

#include <wrasse/abi.h>

#include <concepts>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace wrasse {

namespace detail {
/// False, but only once the template that mentions it is used. The overloads that assert it are chosen when no other
/// fits, and turn a page of candidates into one sentence.
template <class>
inline constexpr bool well_formed = false;
}  // namespace detail

template <class T>
class Buffer;

/// A shared, read-only run of elements. Copying an Array copies no element.
///
/// The constructors copy from a container, which suits small data. Pixels and other large data are written in place,
/// into a Buffer from Node::allocate().
template <class T>
class Array {
public:
    using value_type = T;

    Array() = default;
    Array(std::initializer_list<T> elements) : Array{std::span<const T>{elements.begin(), elements.size()}} {}
    Array(const std::vector<T>& elements) : Array{std::span<const T>{elements}} {}
    explicit Array(std::span<const T> elements) {
        if (elements.empty()) return;
        void* block = std::malloc(sizeof(wrasse_buffer) + elements.size_bytes());
        if (block == nullptr) throw std::bad_alloc{};
        auto* owner = new (block) wrasse_buffer{1, std::free};
        auto* first = reinterpret_cast<T*>(owner + 1);
        std::uninitialized_copy(elements.begin(), elements.end(), first);
        raw_ = {first, elements.size(), owner};
    }
    /// Copies, unlike Buffer's own conversion.
    template <class Filled>
        requires std::same_as<const Filled, const Buffer<T>>
    explicit Array(Filled& buffer) : Array{std::span<const T>{buffer.data(), buffer.size()}} {}
    /// Takes over the caller's hold on `raw`.
    static Array adopt(const wrasse_array& raw) {
        Array array;
        array.raw_ = raw;
        return array;
    }

    Array(const Array& other) noexcept : raw_{other.raw_} {
        if (raw_.owner != nullptr) wrasse_retain(raw_.owner);
    }
    Array(Array&& other) noexcept : raw_{std::exchange(other.raw_, {})} {}
    Array& operator=(Array other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Array() {
        if (raw_.owner == nullptr || wrasse_release(raw_.owner) == 0) return;
        std::destroy(begin(), end());
        raw_.owner->destroy(raw_.owner);
    }

    const T* data() const { return static_cast<const T*>(raw_.data); }
    std::size_t size() const { return raw_.size; }
    bool empty() const { return raw_.size == 0; }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size(); }
    const T& operator[](std::size_t index) const { return data()[index]; }

private:
    wrasse_array raw_{};
};

/// The host's memory while one node fills it. Moving it into an Array makes it read-only.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>, "A Buffer holds plain data; build this Array from a std::vector");

public:
    explicit Buffer(Array<T> unshared) : array_{std::move(unshared)} {}
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&&) noexcept = default;

    T* data() const { return const_cast<T*>(array_.data()); }
    std::size_t size() const { return array_.size(); }
    T* begin() const { return data(); }
    T* end() const { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }

    operator Array<T>() && { return std::move(array_); }
    operator Array<T>() const& {
        static_assert(detail::well_formed<T>, "A Buffer is given away once it is filled: write std::move(buffer)");
        return {};
    }

private:
    Array<T> array_;
};

/// A shared, read-only string.
class Text {
public:
    Text() = default;
    template <class String>
        requires std::is_convertible_v<const String&, std::string_view>
    Text(const String& text) : bytes_{std::span<const char>{std::string_view{text}}} {}

    std::string_view view() const { return {bytes_.data(), bytes_.size()}; }
    bool operator==(std::string_view other) const { return view() == other; }
    /// A template, so that a literal, which converts to either type, takes the overload above.
    template <std::same_as<Text> Other>
    bool operator==(const Other& other) const {
        return view() == other.view();
    }

private:
    Array<char> bytes_;
};

}  // namespace wrasse
