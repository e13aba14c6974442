/// Little-endian numbers and strings with their lengths, as MCAP and ROS 1 both store them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wrasse::mcap {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::byte>;

/// The most that a record or a chunk may hold, before or after compression.
inline constexpr std::uint64_t max_record_bytes = std::uint64_t{1} << 30;

/// Bytes that are not what the format says.
struct Damage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Takes fields from the front of some bytes. Throws Damage rather than go past their end.
class Fields {
public:
    explicit Fields(Bytes bytes = {}) : rest_(bytes) {}

    Bytes take(std::uint64_t count) {
        if (count > rest_.size()) throw Damage("a field is longer than its record");
        const Bytes taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    template <class Number>
    Number number() {
        Number value;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    /// After a length of 32 bits.
    Bytes bytes() { return take(number<std::uint32_t>()); }
    std::string_view text() { return as_text(bytes()); }
    Bytes rest() const { return rest_; }
    bool empty() const { return rest_.empty(); }

private:
    Bytes rest_;
};

}  // namespace wrasse::mcap
