#include "growing_file.hpp"

#include <algorithm>
#include <system_error>

namespace wrasse::mcap {
namespace {

constexpr std::uint64_t page_bytes = 4096;
constexpr std::uint32_t no_crc = 0;
constexpr std::uint64_t data_end_bytes = prefix_bytes + sizeof no_crc;
constexpr std::uint64_t footer_in_tail = prefix_bytes + data_end_bytes;
constexpr std::uint64_t tail_bytes = footer_in_tail + footer_bytes;

Records tail(std::uint64_t summary_start = 0) {
    Records records;
    records.add(Opcode::unfinished).add(Opcode::data_end, no_crc);
    records.add(Opcode::footer, summary_start, std::uint64_t{0}, no_crc).put_magic();
    return records;
}

/// The first place from `offset` on where a tail lies within one page.
std::uint64_t place_for_tail(std::uint64_t offset) {
    const std::uint64_t left = page_bytes - offset % page_bytes;
    return left < tail_bytes ? offset + left : offset;
}

/// Pads `records`, which go at `start`, so that a tail after them is within one page and clear of a tail at `start`.
void pad(Records& records, std::uint64_t start) {
    const std::uint64_t end = start + records.size();
    if (records.size() >= tail_bytes && place_for_tail(end) == end) return;
    const std::uint64_t padded = place_for_tail(std::max(end + prefix_bytes, start + tail_bytes));
    records.add(Opcode::padding, Bytes(std::vector<std::byte>(padded - end - prefix_bytes)));
}

}  // namespace

GrowingFile::GrowingFile(const std::filesystem::path& path, Records start)
    : file_(File::create(path)), folder_(File::open(std::filesystem::absolute(path).parent_path())) {
    if (place_for_tail(start.size()) != start.size()) pad(start, 0);
    end_ = start.size();
    file_.write(0, start.put(tail().bytes()).bytes());
}

void GrowingFile::append(Records& records) {
    pad(records, end_);
    make_room(end_ + records.size());
    file_.write(end_ + prefix_bytes, records.bytes().subspan(prefix_bytes));
    file_.write(end_, records.bytes().first(prefix_bytes));
    end_ += records.size();
    records.clear();
}

std::uint64_t GrowingFile::summary_start() const { return end_ + data_end_bytes; }

void GrowingFile::finish(std::uint64_t size, const std::function<void(const std::function<void(Bytes)>&)>& produce) {
    const std::uint64_t last_tail = place_for_tail(summary_start() + size);
    make_room(last_tail);
    file_.write(end_ + prefix_bytes, Records().put(no_crc).bytes());
    std::uint64_t offset = summary_start();
    produce([&](Bytes piece) {
        file_.write(offset, piece);
        offset += piece.size();
    });
    // Readers that start from the end find the summary first, and then those that start from the beginning.
    file_.write(last_tail, tail(summary_start()).bytes());
    file_.write(end_, Records().put(Opcode::data_end, std::uint64_t{sizeof no_crc}).bytes());
    file_.resize(offset);
    end_ = offset;
}

void GrowingFile::sync() const {
    file_.sync();
    folder_.sync();
}

void GrowingFile::make_room(std::uint64_t new_end) {
    try {
        // Readers scan for records up to the summary. An empty one at the old footer keeps them from the old magic.
        file_.write(new_end, tail(end_ + footer_in_tail).bytes());
    } catch (const std::system_error&) {
        // A limit on the size of files lets part of a write through.
        file_.resize(end_ + tail_bytes);
        throw;
    }
    file_.write(end_, Records().put(Opcode::unfinished, new_end - end_ - prefix_bytes).bytes());
    file_.write(new_end, tail().bytes());
}

}  // namespace wrasse::mcap
