/// The records of an MCAP file, by their place in it.
#pragma once

#include <wrasse/mcap/file.hpp>

#include "records.hpp"

namespace wrasse::mcap {

struct Record {
    Opcode opcode;
    std::uint64_t start;
    std::uint64_t end;
};

/// A number of messages for each channel's id.
using Counts = std::map<std::uint16_t, std::uint64_t>;

/// What the indexes say of a chunk.
struct IndexedChunk {
    Counts counts;
    std::uint64_t start;
    std::uint64_t end;  ///< Of its message indexes
};

/// Bytes that it gives are valid until the next call, but those of open_chunk() until the next of that. Throws Damage.
class RecordFile {
public:
    explicit RecordFile(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return window_.path(); }
    std::uint64_t size() const { return window_.size(); }
    Record at(std::uint64_t offset);
    Bytes content(const Record& record);
    /// The content of a record that has no checksum. Zeros or garbage after it may have begun within it.
    Bytes vouched_content(const Record& record);
    /// The records in a chunk.
    Bytes open_chunk(const Record& chunk);
    /// From the message indexes after a chunk, if it has them all.
    std::optional<IndexedChunk> index_after(const Record& chunk);
    /// Where the summary starts, if the file has one that matches its checksum.
    std::optional<std::uint64_t> find_summary();

private:
    void check_successor(const Record& record);

    Window window_;
    std::vector<std::byte> chunk_;
};

/// From a chunk index record. It has no counts if the chunk has no message indexes.
IndexedChunk parse_chunk_index(Bytes content);

}  // namespace wrasse::mcap
