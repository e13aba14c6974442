/// How a host holds messages of types that it knows only by their tables.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/message.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace wrasse::hosting {

/// A hash of the type's name and fields: equal for types that two plugins may exchange.
std::uint64_t fingerprint(const wrasse_type& type);

/// Where a type keeps its arrays. It points to nothing in a plugin.
class Layout {
public:
    explicit Layout(const wrasse_type& type);

    std::size_t size() const { return size_; }
    bool is_same_type(const Layout& other) const { return fingerprint_ == other.fingerprint_; }
    void retain(const std::byte* message) const;
    void release(const std::byte* message) const;
    /// Writes the time into the message's header, if it has one.
    void stamp(std::byte* message, Time time) const;

private:
    struct ArrayField {
        std::size_t offset;
        std::shared_ptr<const Layout> element;  ///< Null unless the elements hold arrays themselves
    };

    explicit Layout(const wrasse_field& element);
    void add_element(const wrasse_field& field, std::size_t offset);
    void add_fields(const wrasse_type& type, std::size_t offset);

    std::size_t size_;
    std::uint64_t fingerprint_ = 0;
    bool has_header_ = false;
    std::vector<ArrayField> arrays_;
};

/// A sent message and its time, shared among its readers. Its Layout must outlive it.
class Packet {
public:
    Packet() = default;
    Packet(const Layout& layout, const void* message, Time time);
    Packet(const Packet& other) noexcept : body_{other.body_} {
        if (body_ != nullptr) body_->holders.fetch_add(1, std::memory_order_relaxed);
    }
    Packet(Packet&& other) noexcept : body_{std::exchange(other.body_, nullptr)} {}
    Packet& operator=(Packet other) noexcept {
        std::swap(body_, other.body_);
        return *this;
    }
    ~Packet() {
        if (body_ != nullptr) release();
    }

    explicit operator bool() const { return body_ != nullptr; }
    const void* data() const { return body_ + 1; }
    Time time() const { return body_->time; }
    const Layout& layout() const { return *body_->layout; }

private:
    /// The message's bytes follow.
    struct Body {
        std::atomic<std::uint32_t> holders;
        Time time;
        const Layout* layout;
    };

    std::byte* bytes() const { return reinterpret_cast<std::byte*>(body_ + 1); }
    void release() noexcept;

    Body* body_ = nullptr;
};

}  // namespace wrasse::hosting
