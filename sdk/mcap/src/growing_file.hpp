/// An MCAP file that is whole whenever its writer dies.
#pragma once

#include <wrasse/mcap/file.hpp>

#include "records.hpp"

namespace wrasse::mcap {

/// The file always ends in a tail: an empty `unfinished` record, a data end, a footer and the magic. To grow, it gets a
/// second tail further on, the first `unfinished` record is stretched to reach that, the new records are written inside
/// it, and last their opcode and length replace its own.
///
/// Linux stops a killed process's write only between pages. Each write that a reader can see lies within one page, so
/// it happens wholly or not at all.
class GrowingFile {
public:
    /// `start` is the magic and the header.
    GrowingFile(const std::filesystem::path& path, Records start);

    /// Where the next records will be.
    std::uint64_t end() const { return end_; }
    /// Takes the records, and leaves `records` empty.
    void append(Records& records);
    /// Where finish() would put the summary.
    std::uint64_t summary_start() const;
    /// Ends the file with `size` bytes: a summary, a footer and the magic. `produce` puts them piece by piece.
    void finish(std::uint64_t size, const std::function<void(const std::function<void(Bytes)>& put)>& produce);
    void sync() const;

private:
    void make_room(std::uint64_t new_end);

    File file_;
    File folder_;
    std::uint64_t end_ = 0;
};

}  // namespace wrasse::mcap
