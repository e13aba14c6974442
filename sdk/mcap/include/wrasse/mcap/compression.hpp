/// Chunks, decompressed.
#pragma once

#include <functional>
#include <vector>
#include <wrasse/mcap/fields.hpp>

namespace wrasse::mcap {

/// Takes some bytes from the front of `input`, writes some to `room`, and says how many it wrote. Throws Damage.
using Decompressor = std::function<std::size_t(Fields& input, std::span<std::byte> room)>;

Decompressor zstd_decompressor();
Decompressor lz4_decompressor();

/// The `size` bytes that `input` holds, kept in `buffer`. The buffer grows only as bytes really come, so a false size
/// costs no memory. Throws Damage.
Bytes decompress(const Decompressor& decompressor, Bytes input, std::uint64_t size, std::vector<std::byte>& buffer);

}  // namespace wrasse::mcap
