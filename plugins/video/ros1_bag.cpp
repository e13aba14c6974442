#include <wrasse/mcap/bag_address.hpp>

#include <algorithm>
#include <map>

#include "bag.hpp"
#include "ros1_records.hpp"

namespace wrasse::video {
namespace {

class Ros1Bag : public Bag {
public:
    explicit Ros1Bag(const std::filesystem::path& file) : file_(file) {
        const ros1::Record first(file_, ros1::magic.size());
        if (read_index(first)) return;
        is_cut_off_ = true;
        // A connection may be defined in a chunk that has none of its messages, and which a quick walk does not open.
        if (!walk(first.end, true)) walk(first.end, false);
    }

    std::vector<Connection> connections() const override {
        std::map<std::uint32_t, Connection> counted = connections_;
        for (const Chunk& chunk : chunks_) {
            for (const auto& [id, count] : chunk.counts) counted.at(id).messages += count;
        }
        std::vector<Connection> connections;
        for (const auto& [id, connection] : counted) {
            if (connection.messages > 0) connections.push_back(connection);
        }
        return connections;
    }

    void select(const std::string& topic) override { topic_ = topic; }

    std::optional<Message> next() override {
        skip(0);
        if (chunk_ == chunks_.size()) return std::nullopt;
        if (opened_ != chunk_) open_chunk();
        if (position_++ >= messages_.size()) throw mcap::Damage("its chunk is damaged");
        return messages_[position_ - 1];
    }

    void skip(std::uint64_t count) override {
        for (position_ += count; chunk_ < chunks_.size(); ++chunk_) {
            std::uint64_t wanted = 0;
            for (const auto& [id, messages] : chunks_[chunk_].counts) wanted += selected(id) ? messages : 0;
            if (position_ < wanted) return;
            position_ -= wanted;
        }
    }

    bool is_cut_off() const override { return is_cut_off_; }

private:
    /// A number of messages for each connection's id.
    using Counts = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

    struct Chunk {
        std::uint64_t offset;
        Counts counts;
    };

    const Connection* selected(std::uint32_t id) const {
        const auto found = connections_.find(id);
        return found != connections_.end() && found->second.topic == topic_ ? &found->second : nullptr;
    }

    bool are_defined(const Counts& counts) const {
        return std::ranges::all_of(counts, [&](const auto& count) { return connections_.contains(count.first); });
    }

    void define(const ros1::Header& header, mcap::Bytes data) {
        connections_.try_emplace(
            header.number<std::uint32_t>("conn"),
            Connection{mcap::absolute_topic(header.text("topic")), ros1::Header(data).text("type"), "ros1"});
    }

    /// Whether the bag has a sound index at its end.
    bool read_index(const ros1::Record& first) try {
        std::uint64_t offset = first.header().number<std::uint64_t>("index_pos");
        if (offset < first.end) return false;
        // Each message has a time and an offset in the index after its chunk.
        std::int64_t room_for_messages = static_cast<std::int64_t>(file_.size()) / 12;
        while (offset != file_.size()) {
            const ros1::Record record(file_, offset);
            offset = record.end;
            if (record.header().op() == ros1::Op::connection) define(record.header(), record.data(file_));
            if (record.header().op() != ros1::Op::chunk_info) continue;
            Chunk& chunk = chunks_.emplace_back(Chunk{record.header().number<std::uint64_t>("chunk_pos"), {}});
            for (mcap::Fields pairs(record.data(file_)); !pairs.empty();) {
                const auto id = pairs.number<std::uint32_t>();
                room_for_messages -= chunk.counts.emplace_back(id, pairs.number<std::uint32_t>()).second;
            }
            if (room_for_messages < 0 || !are_defined(chunk.counts)) return false;
        }
        std::ranges::sort(chunks_, {}, &Chunk::offset);
        return chunks_.size() == first.header().number<std::uint32_t>("chunk_count");
    } catch (const mcap::Damage&) {
        return false;
    }

    /// Lists the chunks up to the cut, and says whether every message in them has its connection.
    bool walk(std::uint64_t offset, bool trusts_indexes) {
        chunks_.clear();
        connections_.clear();
        bool is_complete = true;
        try {
            for (bool is_last = false; !is_last;) {
                const ros1::Record record(file_, offset);
                if (record.header().op() == ros1::Op::chunk) {
                    Counts counts = trusts_indexes ? index_after(record) : Counts();
                    if (counts.empty() || !are_defined(counts)) counts = count_within(record, is_complete);
                    chunks_.push_back({offset, std::move(counts)});
                    is_last = record.end == record.data_start;
                }
                offset = record.end;
            }
        } catch (const mcap::Damage&) {  // NOLINT(bugprone-empty-catch): this is the cut
        }
        return is_complete;
    }

    /// None unless a whole set of index records follows the chunk.
    Counts index_after(const ros1::Record& chunk) try {
        Counts counts;
        for (ros1::Record next(file_, chunk.end); next.header().op() == ros1::Op::index; next = {file_, next.end}) {
            counts.emplace_back(next.header().number<std::uint32_t>("conn"), (next.end - next.data_start) / 12);
        }
        return counts;
    } catch (const mcap::Damage&) {
        return {};
    }

    Counts count_within(const ros1::Record& chunk, bool& is_complete) {
        std::map<std::uint32_t, std::uint32_t> counts;
        for (const auto& [header, data] : ros1::open_chunk(file_, chunk, buffer_)) {
            if (header.op() == ros1::Op::connection) define(header, data);
            if (header.op() != ros1::Op::message) continue;
            if (const auto id = header.number<std::uint32_t>("conn"); connections_.contains(id)) {
                ++counts[id];
            } else {
                is_complete = false;
            }
        }
        return {counts.begin(), counts.end()};
    }

    void open_chunk() try {
        opened_ = chunk_;
        messages_.clear();
        for (const auto& [header, data] : ros1::open_chunk(file_, {file_, chunks_[chunk_].offset}, buffer_)) {
            if (header.op() != ros1::Op::message) continue;
            if (const Connection* connection = selected(header.number<std::uint32_t>("conn"))) {
                mcap::Fields time = header.field("time");
                const std::int64_t seconds = time.number<std::uint32_t>();
                messages_.push_back({connection->type, connection->encoding,
                                     seconds * 1'000'000'000 + time.number<std::uint32_t>(), data});
            }
        }
    } catch (const mcap::Damage&) {  // NOLINT(bugprone-empty-catch): next() reports each message that is lost
    }

    mcap::Window file_;
    std::vector<std::byte> buffer_;
    std::map<std::uint32_t, Connection> connections_;
    std::vector<Chunk> chunks_;
    bool is_cut_off_ = false;

    std::string topic_;
    std::size_t chunk_ = 0;
    std::uint64_t position_ = 0;  ///< Among that chunk's messages of the topic
    std::optional<std::size_t> opened_;
    std::vector<Message> messages_;  ///< Of the topic in the opened chunk
};

}  // namespace

std::unique_ptr<Bag> open_ros1_bag(const std::filesystem::path& file) { return std::make_unique<Ros1Bag>(file); }

}  // namespace wrasse::video
