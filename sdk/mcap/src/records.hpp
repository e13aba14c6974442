/// The records of the MCAP specification, and how they are put together.
#pragma once

#include <libdeflate.h>

#include <type_traits>
#include <vector>
#include <wrasse/mcap.hpp>
#include <wrasse/mcap/fields.hpp>

namespace wrasse::mcap {

enum class Opcode : std::uint8_t {
    invalid = 0x00,
    header = 0x01,
    footer = 0x02,
    schema = 0x03,
    channel = 0x04,
    message = 0x05,
    chunk = 0x06,
    message_index = 0x07,
    chunk_index = 0x08,
    statistics = 0x0B,
    metadata = 0x0C,
    metadata_index = 0x0D,
    summary_offset = 0x0E,
    data_end = 0x0F,
    // Ours, in the range that is left to applications. Other readers pass over them.
    padding = 0xD6,
    unfinished = 0xD7,  ///< Ends the data of a file that was not closed, and hides what was being written
};

inline constexpr std::string_view magic = "\x89MCAP0\r\n";
/// A record's opcode and length.
inline constexpr std::size_t prefix_bytes = 9;
/// The footer record and the magic after it.
inline constexpr std::size_t footer_bytes = prefix_bytes + 20 + magic.size();

inline std::uint32_t crc32(Bytes bytes, std::uint32_t so_far = 0) {
    return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

/// Bytes that follow their 32-bit length.
struct Sized {
    Bytes bytes;
};

class Records {
public:
    template <class... Field>
    Records& add(Opcode opcode, const Field&... fields) {
        const std::size_t start = put(opcode, std::uint64_t{0}).size();
        const std::uint64_t length = put(fields...).size() - start;
        std::memcpy(&bytes_[start - sizeof length], &length, sizeof length);
        return *this;
    }

    template <class... Field>
    Records& put(const Field&... fields) {
        (put_one(fields), ...);
        return *this;
    }

    Records& put_magic() { return put(std::as_bytes(std::span(magic))); }
    Bytes bytes() const { return std::as_bytes(std::span(bytes_)); }
    std::uint64_t size() const { return bytes_.size(); }
    bool empty() const { return bytes_.empty(); }
    void clear() { bytes_.clear(); }

private:
    template <class Number>
        requires std::is_unsigned_v<Number> || std::is_enum_v<Number>
    void put_one(Number number) {
        put_one(Bytes(std::as_bytes(std::span(&number, 1))));
    }

    void put_one(Bytes bytes) { bytes_ += as_text(bytes); }
    void put_one(Sized sized) { put(static_cast<std::uint32_t>(sized.bytes.size()), sized.bytes); }
    void put_one(std::string_view text) { put_one(Sized{std::as_bytes(std::span(text))}); }

    void put_one(const Metadata& metadata) {
        Records pairs;
        for (const auto& [key, value] : metadata) pairs.put(key, value);
        put_one(Sized{pairs.bytes()});
    }

    std::string bytes_;
};

}  // namespace wrasse::mcap
