/// How a host holds messages of types that it knows only by their tables.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/message.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace wrasse::hosting {

/// A hash of the type's name and fields: equal for types that two plugins may exchange.
std::uint64_t fingerprint(const wrasse_type& type);

/// Where a type keeps its arrays. It points to nothing in a plugin.
class Layout {
public:
    /// One for each type, kept for ever, so that a message may outlive its sender and its plugin.
    static const Layout& of(const wrasse_type& type);

    std::size_t size() const { return size_; }
    /// About how much memory the message holds, its arrays included.
    std::size_t weight(const std::byte* message) const;
    void retain(const std::byte* message) const;
    void release(const std::byte* message) const;
    /// Writes the time into the message's header, if it has one.
    void stamp(std::byte* message, Time time) const;

private:
    struct ArrayField {
        std::size_t offset;
        std::size_t element_size;
        std::shared_ptr<const Layout> element;  ///< Null unless the elements hold arrays themselves
    };

    explicit Layout(const wrasse_type& type);
    explicit Layout(const wrasse_field& element);
    void add_element(const wrasse_field& field, std::size_t offset);
    void add_fields(const wrasse_type& type, std::size_t offset);

    std::size_t size_;
    bool has_header_ = false;
    std::vector<ArrayField> arrays_;
};

/// A sent message and its time, shared among its readers.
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
    std::size_t weight() const { return layout().weight(bytes()); }
    bool is_shared() const { return body_->holders.load(std::memory_order_acquire) > 1; }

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

/// The message that cdr::encode() made these bytes from. Throws std::runtime_error if they are malformed.
Packet decode(const wrasse_type& type, std::span<const std::byte> bytes, Time time);

}  // namespace wrasse::hosting
