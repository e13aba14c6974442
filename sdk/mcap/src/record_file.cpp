#include "record_file.hpp"

#include <algorithm>
#include <ranges>
#include <wrasse/mcap/compression.hpp>

namespace wrasse::mcap {
namespace {

/// A message index record has a channel and the length of its array, and then a time and an offset for each message.
constexpr std::uint64_t empty_index_bytes = prefix_bytes + 6;
constexpr std::uint64_t index_entry_bytes = 16;

/// Rather than a known one whose name is damaged.
bool is_another_compression(std::string_view name, std::string_view stored) {
    const bool is_zstd_or_lz4 = stored.starts_with("\x28\xb5\x2f\xfd") || stored.starts_with("\x04\x22\x4d\x18");
    return !stored.empty() && !is_zstd_or_lz4 && std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~'; });
}

}  // namespace

RecordFile::RecordFile(const std::filesystem::path& path) : window_(path) {
    const std::uint64_t count = std::min<std::uint64_t>(window_.size(), magic.size());
    if (!magic.starts_with(as_text(window_.at(0, count))))
        throw std::runtime_error("cannot read " + path.string() + ": it is not an MCAP file");
}

Record RecordFile::at(std::uint64_t offset) {
    Fields prefix(window_.at(offset, prefix_bytes));
    const auto opcode = prefix.number<Opcode>();
    const auto length = prefix.number<std::uint64_t>();
    if (opcode == Opcode::invalid || !window_.holds(offset + prefix_bytes, length)) throw Damage("a record is torn");
    return {opcode, offset, offset + prefix_bytes + length};
}

Bytes RecordFile::content(const Record& record) {
    return window_.at(record.start + prefix_bytes, record.end - record.start - prefix_bytes);
}

void RecordFile::check_successor(const Record& record) {
    const Bytes prefix = window_.at(record.end, std::min(prefix_bytes, window_.size() - record.end));
    if (prefix.empty()) return;
    // The next record may be cut short itself, but its length is still far below 2^40.
    const auto top_of_length = prefix | std::views::drop(6);
    if (prefix.front() == std::byte{} ||
        std::ranges::any_of(top_of_length, [](std::byte b) { return b != std::byte{}; }))
        throw Damage("no record follows");
}

Bytes RecordFile::vouched_content(const Record& record) {
    check_successor(record);
    return content(record);
}

Bytes RecordFile::open_chunk(const Record& chunk) {
    Fields fields(content(chunk));
    fields.take(2 * sizeof(std::uint64_t));
    const auto size = fields.number<std::uint64_t>();
    const auto crc = fields.number<std::uint32_t>();
    const std::string_view compression = fields.text();
    const Bytes stored = fields.take(fields.number<std::uint64_t>());

    Bytes records;
    if (compression.empty()) {
        chunk_.assign(stored.begin(), stored.end());
        records = chunk_;
    } else if (compression == "zstd" || compression == "lz4") {
        records = decompress(compression == "zstd" ? zstd_decompressor() : lz4_decompressor(), stored, size, chunk_);
    } else if (is_another_compression(compression, as_text(stored))) {
        throw std::runtime_error("cannot read " + path().string() + ": its chunks are compressed with '" +
                                 std::string(compression) + "'; convert them to zstd or lz4");
    }
    if (records.size() != size || (crc != 0 && crc != crc32(records))) throw Damage("a chunk fails its check");
    if (crc == 0) check_successor(chunk);
    return records;
}

std::optional<IndexedChunk> RecordFile::index_after(const Record& chunk) try {
    IndexedChunk index{.counts = {}, .start = chunk.start, .end = chunk.end};
    for (Record record = at(chunk.end); record.opcode == Opcode::message_index; record = at(record.end)) {
        Fields fields(content(record));
        const auto channel = fields.number<std::uint16_t>();
        index.counts[channel] += fields.bytes().size() / index_entry_bytes;
        index.end = record.end;
    }
    if (index.counts.empty()) return std::nullopt;
    return index;
} catch (const Damage&) {
    return std::nullopt;
}

std::optional<std::uint64_t> RecordFile::find_summary() {
    if (window_.size() < footer_bytes) return std::nullopt;
    const std::uint64_t footer = window_.size() - footer_bytes;
    Fields fields(window_.at(footer, footer_bytes));
    const auto opcode = fields.number<Opcode>();
    fields.take(sizeof(std::uint64_t));
    const auto start = fields.number<std::uint64_t>();
    fields.take(sizeof(std::uint64_t));
    const auto stated = fields.number<std::uint32_t>();
    if (opcode != Opcode::footer || as_text(fields.rest()) != magic || start == 0 || start > footer)
        return std::nullopt;
    if (stated == 0) return start;

    constexpr std::uint64_t step = 1 << 18;
    const std::uint64_t end = window_.size() - magic.size() - sizeof stated;
    std::uint32_t crc = 0;
    for (std::uint64_t offset = start; offset < end; offset += step)
        crc = crc32(window_.at(offset, std::min(step, end - offset)), crc);
    return crc == stated ? std::optional(start) : std::nullopt;
}

IndexedChunk parse_chunk_index(Bytes content) {
    Fields fields(content);
    fields.take(2 * sizeof(std::uint64_t));
    const auto chunk = fields.number<std::uint64_t>();
    std::uint64_t end = chunk + fields.number<std::uint64_t>();
    std::vector<std::pair<std::uint64_t, std::uint16_t>> starts;
    for (Fields offsets(fields.bytes()); !offsets.empty();) {
        const auto channel = offsets.number<std::uint16_t>();
        starts.emplace_back(offsets.number<std::uint64_t>(), channel);
    }
    end += fields.number<std::uint64_t>();

    // The length of a message index tells the number of its messages, which saves a seek for every chunk.
    IndexedChunk index{.counts = {}, .start = chunk, .end = end};
    std::ranges::sort(starts, std::greater());
    for (const auto& [start, channel] : starts) {
        if (start <= chunk || start > end || (end - start) % index_entry_bytes != empty_index_bytes)
            return {.counts = {}, .start = chunk, .end = index.end};
        index.counts[channel] = (end - start) / index_entry_bytes;
        end = start;
    }
    return index;
}

}  // namespace wrasse::mcap
