#include "ros1_records.hpp"

#include <bzlib.h>
#include <wrasse/mcap/compression.hpp>

#include <algorithm>
#include <memory>

namespace wrasse::video::ros1 {
namespace {

using mcap::Bytes;
using mcap::Damage;
using mcap::Fields;

constexpr std::uint32_t longest_header = 1 << 16;

mcap::Decompressor bz2_decompressor() {
    struct Stream : bz_stream {
        Stream() : bz_stream{} {
            if (BZ2_bzDecompressInit(this, 0, 0) != BZ_OK) throw std::bad_alloc();
        }
        ~Stream() { BZ2_bzDecompressEnd(this); }
        bool ended = false;
    };
    return [stream = std::make_shared<Stream>()](Fields& input, std::span<std::byte> room) -> std::size_t {
        if (stream->ended) return 0;
        stream->next_in = const_cast<char*>(mcap::as_text(input.rest()).data());
        stream->avail_in = input.rest().size();
        stream->next_out = reinterpret_cast<char*>(room.data());
        stream->avail_out = room.size();
        const int status = BZ2_bzDecompress(stream.get());
        if (status < 0) throw Damage("a bz2 chunk fails its check");
        stream->ended = status == BZ_STREAM_END;
        input.take(input.rest().size() - stream->avail_in);
        return room.size() - stream->avail_out;
    };
}

/// Whether the bytes could be the start of a record, or the end of the file.
bool may_begin_a_record(Fields bytes) {
    if (bytes.rest().size() < sizeof(std::uint32_t)) return true;
    const auto length = bytes.number<std::uint32_t>();
    return length > 0 && length <= longest_header;
}

/// Those in the first `size` bytes. Nothing checks a record's data, so zeros or garbage after one may have begun in it.
std::vector<ChunkRecord> whole_records(Bytes bytes, std::size_t size) {
    std::vector<ChunkRecord> records;
    try {
        for (Fields rest(bytes); bytes.size() - rest.rest().size() < size;) {
            const ChunkRecord record{Header(rest.bytes()), rest.bytes()};
            record.header.op();
            if (!may_begin_a_record(rest)) break;
            records.push_back(record);
        }
    } catch (const Damage&) {  // NOLINT(bugprone-empty-catch): those before it are whole
    }
    return records;
}

}  // namespace

Fields Header::field(std::string_view name) const {
    for (Fields rest(fields_); !rest.empty();) {
        const Bytes field = rest.bytes();
        const std::string_view text = mcap::as_text(field);
        if (text.starts_with(name) && text.substr(name.size()).starts_with('=')) {
            return Fields(field.subspan(name.size() + 1));
        }
    }
    throw Damage("a record lacks its field '" + std::string(name) + "'");
}

Record::Record(mcap::Window& file, std::uint64_t offset) {
    constexpr std::uint64_t length_bytes = sizeof(std::uint32_t);
    const auto length = Fields(file.at(offset, length_bytes)).number<std::uint32_t>();
    if (length > longest_header) throw Damage("a record's header is too long");
    Fields rest(file.at(offset, length + 2 * length_bytes));
    const Bytes own = rest.bytes();
    fields.assign(own.begin(), own.end());
    data_start = offset + length + 2 * length_bytes;
    end = data_start + rest.number<std::uint32_t>();
}

std::vector<ChunkRecord> open_chunk(mcap::Window& file, const Record& chunk, std::vector<std::byte>& buffer) {
    const std::string compression = chunk.header().text("compression");
    if (compression == "none") {
        // A recorder leaves the length at 0 until the chunk is full.
        const std::uint64_t left = std::min(file.size() - chunk.data_start, mcap::max_record_bytes);
        const std::uint64_t size = chunk.end == chunk.data_start ? left : std::min(left, chunk.end - chunk.data_start);
        return whole_records(file.at(chunk.data_start, std::min(left, size + sizeof(std::uint32_t))), size);
    }
    if (compression != "lz4" && compression != "bz2") throw Damage("a chunk's compression is not none, lz4 or bz2");
    const Bytes plain = mcap::decompress(compression == "lz4" ? mcap::lz4_decompressor() : bz2_decompressor(),
                                         chunk.data(file), chunk.header().number<std::uint32_t>("size"), buffer);
    return whole_records(plain, plain.size());
}

}  // namespace wrasse::video::ros1
