#pragma once

#include <cstdint>
#include <string_view>

namespace wrasse::hosting {

/// 64-bit FNV-1a with a final mix. Unlike std::hash, it is the same in every build, so its values can be stored.
class Hash {
public:
    Hash& add(std::uint64_t number) {
        for (int shift = 0; shift < 64; shift += 8) add_byte(static_cast<unsigned char>(number >> shift));
        return *this;
    }
    Hash& add(std::string_view text) {
        for (const char byte : text) add_byte(static_cast<unsigned char>(byte));
        return add(text.size());
    }
    std::uint64_t value() const {
        const std::uint64_t mixed = (state_ ^ (state_ >> 32)) * 0x9e3779b97f4a7c15;
        return mixed ^ (mixed >> 29);
    }

private:
    void add_byte(unsigned char byte) { state_ = (state_ ^ byte) * 0x100000001b3; }

    std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace wrasse::hosting
