#pragma once

#include <fmt/format.h>

#include "bag.hpp"
#include "picture.hpp"

namespace wrasse::video {

/// As either ROS 1 or ROS 2 spells it.
inline bool is_type(std::string_view type, std::string_view package, std::string_view name) {
    return type == fmt::format("{}/{}", package, name) || type == fmt::format("{}/msg/{}", package, name);
}

/// The fields of a message. ROS 1 packs them. CDR aligns them, ends strings with a zero, and has either byte order.
class MessageFields {
public:
    explicit MessageFields(const Bag::Message& message) : rest_(message.data), is_cdr_(message.encoding == "cdr") {
        if (is_cdr_) {
            const auto high = rest_.number<std::uint8_t>();
            const auto low = rest_.number<std::uint8_t>();
            // Plain CDR, of version 1 or 2
            if (high != 0 || (low / 2 != 0 && low / 2 != 3)) {
                throw Unreadable(
                    "it is not plain CDR; if its messages were compressed one by one, undo that with "
                    "`ros2 bag convert`");
            }
            is_big_endian_ = low % 2 == 0;
            if (low / 2 == 3) widest_alignment_ = 4;
            rest_.take(2);
        }
        size_ = rest_.rest().size();
    }

    /// Reads a std_msgs/Header, and gives its stamp in ns.
    std::int64_t stamp() {
        if (!is_cdr_) word();
        const std::int64_t seconds = is_cdr_ ? std::int64_t{static_cast<std::int32_t>(word())} : std::int64_t{word()};
        const std::int64_t time = seconds * 1'000'000'000 + word();
        text();
        return time;
    }

    double real() {
        align(widest_alignment_);
        const auto value = rest_.number<std::uint64_t>();
        return std::bit_cast<double>(is_big_endian_ ? __builtin_bswap64(value) : value);
    }

    std::uint32_t word() {
        align(4);
        const auto value = rest_.number<std::uint32_t>();
        return is_big_endian_ ? __builtin_bswap32(value) : value;
    }

    bool flag() { return rest_.number<std::uint8_t>() != 0; }
    mcap::Bytes bytes() { return rest_.take(word()); }

    std::string_view text() {
        const std::string_view all = mcap::as_text(bytes());
        return all.substr(0, all.find('\0'));
    }

private:
    void align(std::size_t bytes) {
        if (is_cdr_) rest_.take((rest_.rest().size() - size_) % bytes);
    }

    mcap::Fields rest_;
    bool is_cdr_;
    bool is_big_endian_ = false;
    std::size_t widest_alignment_ = 8;
    std::size_t size_ = 0;
};

}  // namespace wrasse::video
