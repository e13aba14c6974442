#include <zstd.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "growing_file.hpp"

namespace wrasse::mcap {
namespace {

/// Compression gains nothing from more, and a reader decompresses a whole chunk to get one message.
constexpr std::uint64_t chunk_bytes = 1 << 20;
/// With its chunk, and if it grows in compression, a message must stay within what a reader takes.
constexpr std::uint64_t max_message_bytes = max_record_bytes / 2;
constexpr std::string_view compression = "zstd";

/// Level 3 takes four times as long as level 1 over camera images, and saves under a tenth. Only images of over a
/// megapixel make a large chunk, and for a stream of those even level 1 would take most of a core.
int zstd_level(std::uint64_t size) { return size < 4 * chunk_bytes ? 1 : -10; }

}  // namespace

struct TimeRange {
    std::uint64_t first = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t last = 0;

    void include(std::uint64_t time) {
        first = std::min(first, time);
        last = std::max(last, time);
    }
};

class Writer::State {
public:
    State(const std::filesystem::path& path, const Records& start)
        : path_(path), file_(path, start), chunk_indexes_(File::scratch_beside(path)) {
        if (!zstd_) throw std::bad_alloc();
    }

    std::uint16_t add(const Channel& channel) {
        check_open();
        if (tracks_.size() == std::numeric_limits<std::uint16_t>::max()) refuse("it has 65,535 channels already");
        // Definitions stay outside the chunks, so that a reader finds them quickly in a file that has no summary.
        const std::uint16_t schema = add_schema(channel);
        tracks_.emplace_back();
        const auto id = static_cast<std::uint16_t>(tracks_.size());
        for (Records* records : {&pending_, &channels_})
            records->add(Opcode::channel, id, schema, channel.topic, channel.message_encoding, channel.metadata);
        return id;
    }

    void add_metadata(std::string_view name, const Metadata& metadata) {
        flush();
        const std::uint64_t length = pending_.add(Opcode::metadata, name, metadata).size();
        metadata_indexes_.add(Opcode::metadata_index, file_.end(), length, name);
        ++metadata_count_;
        flush();
    }

    void write(std::uint16_t channel, std::uint64_t log_time, std::uint64_t publish_time, Bytes data) {
        check_open();
        if (channel == 0 || channel > tracks_.size()) refuse("it has no channel " + std::to_string(channel));
        if (data.size() > max_message_bytes) refuse("a message is over 512 MiB");
        Track& track = tracks_[channel - 1];
        track.index.put(log_time, chunk_.size());
        chunk_.add(Opcode::message, channel, static_cast<std::uint32_t>(track.count++), log_time, publish_time, data);
        chunk_times_.include(log_time);
        times_.include(log_time);
        if (chunk_.size() >= chunk_bytes) flush();
    }

    void flush() {
        ending_on_failure([&] {
            if (!chunk_.empty()) seal_chunk();
            if (!pending_.empty()) file_.append(pending_);
        });
    }

    void close() {
        if (closed_) return;
        flush();
        ending_on_failure([&] { write_summary(); });
        closed_ = true;
    }

    const GrowingFile& file() const { return file_; }

private:
    struct Track {
        std::uint64_t count = 0;
        Records index;  ///< Of the chunk being filled
    };

    [[noreturn]] void refuse(const std::string& cause) const {
        throw std::runtime_error("cannot write " + path_.string() + ": " + cause);
    }

    void check_open() const {
        if (failure_) std::rethrow_exception(failure_);
        if (closed_) refuse("it is closed");
    }

    void ending_on_failure(const std::function<void()>& step) {
        check_open();
        try {
            step();
        } catch (...) {
            failure_ = std::current_exception();
            throw;
        }
    }

    std::uint16_t add_schema(const Channel& channel) {
        if (channel.schema_name.empty() && channel.schema.empty()) return 0;
        const auto [entry, is_new] = schema_ids_.try_emplace(
            {channel.schema_name, channel.schema_encoding, channel.schema}, schema_ids_.size() + 1);
        if (is_new)
            for (Records* records : {&pending_, &schemas_})
                records->add(Opcode::schema, entry->second, channel.schema_name, channel.schema_encoding,
                             channel.schema);
        return entry->second;
    }

    Bytes compress(Bytes plain) {
        compressed_.resize(std::max(compressed_.size(), ZSTD_compressBound(plain.size())));
        const std::size_t size = ZSTD_compressCCtx(zstd_.get(), compressed_.data(), compressed_.size(), plain.data(),
                                                   plain.size(), zstd_level(plain.size()));
        if (ZSTD_isError(size)) refuse(ZSTD_getErrorName(size));
        return std::span(compressed_).first(size);
    }

    void seal_chunk() {
        const auto here = [&] { return file_.end() + pending_.size(); };
        const Bytes compressed = compress(chunk_.bytes());
        const std::uint64_t compressed_size = compressed.size();
        const std::uint64_t start = here();
        pending_.add(Opcode::chunk, chunk_times_.first, chunk_times_.last, chunk_.size(), crc32(chunk_.bytes()),
                     compression, compressed_size, compressed);
        const std::uint64_t end = here();

        Records offsets;
        std::uint16_t id = 0;
        for (Track& track : tracks_) {
            ++id;
            if (track.index.empty()) continue;
            offsets.put(id, here());
            pending_.add(Opcode::message_index, id, Sized{track.index.bytes()});
            track.index.clear();
        }

        Records entry;
        entry.add(Opcode::chunk_index, chunk_times_.first, chunk_times_.last, start, end - start,
                  Sized{offsets.bytes()}, here() - end, compression, compressed_size, chunk_.size());
        chunk_indexes_.write(chunk_index_bytes_, entry.bytes());
        chunk_index_bytes_ += entry.size();
        ++chunk_count_;
        chunk_.clear();
        chunk_times_ = {};
    }

    Records statistics() const {
        Records counts;
        std::uint64_t total = 0;
        std::uint16_t id = 0;
        for (const Track& track : tracks_) {
            counts.put(++id, track.count);
            total += track.count;
        }
        return Records().add(Opcode::statistics, total, static_cast<std::uint16_t>(schema_ids_.size()),
                             static_cast<std::uint32_t>(tracks_.size()), std::uint32_t{0}, metadata_count_,
                             chunk_count_, std::min(times_.first, times_.last), times_.last, Sized{counts.bytes()});
    }

    void write_summary() {
        Records head;
        const std::uint64_t summary_start = file_.summary_start();
        Records offsets;
        const auto announce = [&](Opcode group, std::uint64_t length) {
            if (length > 0) offsets.add(Opcode::summary_offset, group, summary_start + head.size(), length);
        };
        const auto add_group = [&](Opcode group, const Records& records) {
            announce(group, records.size());
            head.put(records.bytes());
        };
        add_group(Opcode::schema, schemas_);
        add_group(Opcode::channel, channels_);
        add_group(Opcode::statistics, statistics());
        add_group(Opcode::metadata_index, metadata_indexes_);
        announce(Opcode::chunk_index, chunk_index_bytes_);
        const std::uint64_t offsets_start = summary_start + head.size() + chunk_index_bytes_;

        file_.finish(head.size() + chunk_index_bytes_ + offsets.size() + footer_bytes, [&](const auto& put) {
            std::uint32_t crc = 0;
            const auto put_counted = [&](Bytes piece) {
                put(piece);
                crc = crc32(piece, crc);
            };
            put_counted(head.bytes());
            std::vector<std::byte> room(chunk_bytes);
            for (std::uint64_t done = 0; done < chunk_index_bytes_; done += room.size())
                put_counted(chunk_indexes_.read(done, room));
            put_counted(offsets.bytes());
            Records footer;
            footer.put(Opcode::footer, std::uint64_t{20}, summary_start, offsets_start);
            put(footer.put(crc32(footer.bytes(), crc)).put_magic().bytes());
        });
    }

    std::filesystem::path path_;
    GrowingFile file_;
    File chunk_indexes_;  ///< They reach a hundred megabytes in a long dive, so they wait on the disk
    std::uint64_t chunk_index_bytes_ = 0;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::vector<std::byte> compressed_;

    Records chunk_;
    TimeRange chunk_times_;
    Records pending_;  ///< For the next flush

    std::map<std::tuple<std::string, std::string, std::string>, std::uint16_t> schema_ids_;
    std::vector<Track> tracks_;  ///< By the channel's id, less one
    Records schemas_;
    Records channels_;
    Records metadata_indexes_;
    TimeRange times_;
    std::uint32_t chunk_count_ = 0;
    std::uint32_t metadata_count_ = 0;

    std::exception_ptr failure_;
    bool closed_ = false;
};

Writer::Writer(const std::filesystem::path& file, std::string_view profile, std::string_view library)
    : state_(std::make_unique<State>(file, Records().put_magic().add(Opcode::header, profile, library))) {}

Writer::~Writer() {
    try {
        close();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the file is whole without its index
    }
}

std::uint16_t Writer::add(const Channel& channel) { return state_->add(channel); }
void Writer::add_metadata(std::string_view name, const Metadata& metadata) { state_->add_metadata(name, metadata); }

void Writer::write(std::uint16_t channel, std::uint64_t log_time, std::uint64_t publish_time, Bytes data) {
    state_->write(channel, log_time, publish_time, data);
}

void Writer::flush() { state_->flush(); }
void Writer::sync() const { state_->file().sync(); }
void Writer::close() { state_->close(); }
std::uint64_t Writer::size() const { return state_->file().end(); }

}  // namespace wrasse::mcap
