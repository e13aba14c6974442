#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <wrasse/mcap/compression.hpp>

namespace wrasse::mcap {

Decompressor zstd_decompressor() {
    const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    return [context](Fields& input, std::span<std::byte> room) {
        ZSTD_inBuffer from{input.rest().data(), input.rest().size(), 0};
        ZSTD_outBuffer to{room.data(), room.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context.get(), &to, &from);
        if (ZSTD_isError(status)) throw Damage(ZSTD_getErrorName(status));
        input.take(from.pos);
        return to.pos;
    };
}

Decompressor lz4_decompressor() {
    LZ4F_dctx* made = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&made, LZ4F_VERSION))) throw std::bad_alloc();
    const std::shared_ptr<LZ4F_dctx> context(made, LZ4F_freeDecompressionContext);
    return [context](Fields& input, std::span<std::byte> room) {
        std::size_t taken = input.rest().size();
        std::size_t written = room.size();
        const std::size_t status =
            LZ4F_decompress(context.get(), room.data(), &written, input.rest().data(), &taken, nullptr);
        if (LZ4F_isError(status)) throw Damage(LZ4F_getErrorName(status));
        input.take(taken);
        return written;
    };
}

Bytes decompress(const Decompressor& decompressor, Bytes input, std::uint64_t size, std::vector<std::byte>& buffer) {
    if (size > max_record_bytes) throw Damage("a chunk is over 1 GiB");
    Fields rest(input);
    std::size_t filled = 0;
    // One byte to spare lets the decompressor reach its checksum, and shows a size that is too small.
    while (filled <= size) {
        if (filled == buffer.size()) buffer.resize(std::min<std::size_t>(size + 1, 2 * (filled + input.size()) + 1));
        const std::size_t left = rest.rest().size();
        const std::size_t written = decompressor(rest, std::span(buffer).subspan(filled));
        filled += written;
        if (written == 0 && rest.rest().size() == left) break;
        if (filled == size && rest.empty()) break;
    }
    if (filled != size) throw Damage("a chunk is not of the size that it states");
    return std::span(buffer).first(size);
}

}  // namespace wrasse::mcap
