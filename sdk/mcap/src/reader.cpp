#include <algorithm>
#include <utility>

#include "definitions.hpp"
#include "record_file.hpp"

namespace wrasse::mcap {
namespace {

/// Takes a record from the front of a chunk's.
std::pair<Opcode, Bytes> take_record(Fields& records) {
    const auto opcode = records.number<Opcode>();
    return {opcode, records.take(records.number<std::uint64_t>())};
}

}  // namespace

class Reader::State {
public:
    State(const std::filesystem::path& path, std::function<bool(const Channel&)> wanted) : file_(path) {
        select(std::move(wanted));
        read_summary();
        ending_at_damage([&] {
            for (Opcode next; !ended_ && (next = file_.at(offset_).opcode) != Opcode::chunk && next != Opcode::message;)
                step();
        });
    }

    void select(std::function<bool(const Channel&)> wanted) {
        wanted_ = std::move(wanted);
        verdicts_.clear();
    }

    std::optional<Message> next() {
        std::optional<Message> message;
        ending_at_damage([&] {
            while (!ended_ && !message) message = step();
        });
        return message;
    }

    std::uint64_t skip(std::uint64_t count) {
        to_skip_ = count;
        ending_at_damage([&] {
            while (!ended_ && to_skip_ > 0) {
                if (chunk_.empty()) leap();
                if (to_skip_ > 0) step();
            }
        });
        return count - std::exchange(to_skip_, 0);
    }

    std::optional<std::uint64_t> pass_damage() {
        if (!is_cut_off) return std::nullopt;
        chunk_ = Fields();
        const auto chunk = std::exchange(damaged_chunk_, std::nullopt);
        auto index = next_in_summary();
        if (!index && chunk) index = file_.index_after(*chunk);
        const auto wanted = index ? wanted_among(index->counts) : std::nullopt;
        if (!wanted) return std::nullopt;
        ended_ = is_cut_off = false;
        // If the damage lies between chunks, the next one deserves a try.
        const bool was_tried = last_tried_ >= index->start;
        last_tried_ = std::max(last_tried_, index->start);
        offset_ = was_tried ? (chunks_done_ = index->end) : index->start;
        if (was_tried) count(index->counts);
        return was_tried ? *wanted : 0;
    }

    std::vector<Tally> tally() {
        if (!statistics_.empty()) return tally(statistics_);
        State walk(file_.path(), [](const Channel&) { return false; });
        while (walk.next() || walk.pass_damage()) continue;
        return walk.tally(walk.met_);
    }

    std::string library;
    std::map<std::string, Metadata, std::less<>> metadata;
    bool is_cut_off = false;

private:
    template <class Action>
    void ending_at_damage(Action action) {
        try {
            action();
        } catch (const Damage&) {
            ended_ = is_cut_off = true;
        }
    }

    void read_summary() try {
        const auto start = file_.find_summary();
        if (!start) return;
        Definitions definitions;
        Counts statistics;
        std::optional<std::uint64_t> chunk_indexes;
        std::uint64_t last_chunk = 0;
        bool is_in_order = true;
        for (Record record = file_.at(*start); record.opcode != Opcode::footer; record = file_.at(record.end)) {
            Fields fields(file_.content(record));
            definitions.learn(record.opcode, fields.rest());
            if (record.opcode == Opcode::statistics) {
                fields.take(42);
                for (Fields counts(fields.bytes()); !counts.empty();) {
                    const auto id = counts.number<std::uint16_t>();
                    statistics[id] = counts.number<std::uint64_t>();
                }
            } else if (record.opcode == Opcode::chunk_index) {
                if (!chunk_indexes) chunk_indexes = record.start;
                fields.take(2 * sizeof(std::uint64_t));
                const auto chunk = fields.number<std::uint64_t>();
                is_in_order &= std::exchange(last_chunk, chunk) < chunk;
            }
        }
        definitions_ = std::move(definitions);
        for (const auto& [id, count] : statistics)
            if (!definitions_.find(id) || count > file_.size()) return;
        statistics_ = std::move(statistics);
        if (is_in_order) chunk_indexes_ = chunk_indexes;
    } catch (const Damage&) {  // NOLINT(bugprone-empty-catch): the data section says all that the summary does
    }

    /// What the summary says of the first chunk that is not done.
    std::optional<IndexedChunk> next_in_summary() try {
        while (chunk_indexes_) {
            const Record entry = file_.at(*chunk_indexes_);
            if (entry.opcode != Opcode::chunk_index) break;
            auto index = parse_chunk_index(file_.content(entry));
            if (index.start >= index.end || index.end > file_.size()) break;
            if (index.start >= chunks_done_) return index;
            chunk_indexes_ = entry.end;
        }
        return std::nullopt;
    } catch (const Damage&) {
        return std::nullopt;
    }

    /// Passes over chunks by the summary alone, which saves a seek for each.
    void leap() {
        auto index = next_in_summary();
        if (!index || index->start != offset_) return;
        while (to_skip_ > 0 && pass(index)) index = next_in_summary();
    }

    /// Reads one record, and gives it if it is a wanted message.
    std::optional<Message> step() {
        if (!chunk_.empty()) {
            const auto [opcode, content] = take_record(chunk_);
            definitions_.learn(opcode, content);
            return opcode == Opcode::message ? accept(content) : std::nullopt;
        }
        const Record record = file_.at(offset_);
        const Opcode previous = std::exchange(previous_, record.opcode);
        offset_ = record.end;
        switch (record.opcode) {
            case Opcode::header: {
                Fields fields(file_.content(record));
                fields.text();
                library = fields.text();
                break;
            }
            case Opcode::schema:
            case Opcode::channel:
                definitions_.learn(record.opcode, file_.vouched_content(record));
                break;
            case Opcode::metadata: {
                Fields fields(file_.vouched_content(record));
                const std::string name(fields.text());
                metadata.insert_or_assign(name, parse_metadata(fields.bytes()));
                break;
            }
            case Opcode::message:
                return accept(file_.vouched_content(record));
            case Opcode::chunk:
                enter(record);
                break;
            case Opcode::data_end:
            case Opcode::footer:
                ended_ = true;
                is_cut_off = previous == Opcode::unfinished;
                break;
            default:
                break;
        }
        return std::nullopt;
    }

    void enter(const Record& chunk) {
        last_tried_ = std::max(last_tried_, chunk.start);
        if (pass(file_.index_after(chunk))) return;
        damaged_chunk_ = chunk;
        chunk_ = Fields(file_.open_chunk(chunk));
        damaged_chunk_.reset();
        chunks_done_ = chunk.end;
    }

    /// Goes past a chunk if its index shows nothing in it to be read.
    bool pass(const std::optional<IndexedChunk>& index) {
        const auto wanted = index ? wanted_among(index->counts) : std::nullopt;
        if (!wanted || *wanted > to_skip_) return false;
        count(index->counts);
        if (!unsearched_) unsearched_ = index->start;
        to_skip_ -= *wanted;
        offset_ = chunks_done_ = index->end;
        return true;
    }

    void count(const Counts& counts) {
        for (const auto& [id, messages] : counts) met_[id] += messages;
    }

    std::optional<Message> accept(Bytes content) {
        Fields fields(content);
        const auto id = fields.number<std::uint16_t>();
        fields.take(sizeof(std::uint32_t));
        const auto log_time = fields.number<std::uint64_t>();
        const auto publish_time = fields.number<std::uint64_t>();
        const Channel* channel = definitions_.find(id);
        if (!channel) channel = search_passed_chunks(id);
        ++met_[id];
        if (!is_wanted(*channel)) return std::nullopt;
        if (to_skip_ == 0) return Message{channel, log_time, publish_time, fields.rest()};
        --to_skip_;
        return std::nullopt;
    }

    /// A channel may be defined in a chunk that has none of its messages.
    const Channel* search_passed_chunks(std::uint16_t id) {
        RecordFile file(file_.path());
        while (unsearched_ && *unsearched_ < offset_) {
            const Record record = file.at(*unsearched_);
            unsearched_ = record.end;
            for (Fields records(record.opcode == Opcode::chunk ? file.open_chunk(record) : Bytes());
                 !records.empty();) {
                const auto [opcode, content] = take_record(records);
                definitions_.learn(opcode, content);
            }
            if (const Channel* channel = definitions_.find(id)) return channel;
        }
        throw Damage("a message has no channel");
    }

    bool is_wanted(const Channel& channel) {
        const auto [verdict, is_new] = verdicts_.try_emplace(&channel);
        if (is_new) verdict->second = !wanted_ || wanted_(channel);
        return verdict->second;
    }

    /// Nothing if the counts are not known, or a channel is not.
    std::optional<std::uint64_t> wanted_among(const Counts& counts) {
        if (counts.empty()) return std::nullopt;
        std::uint64_t wanted = 0;
        for (const auto& [id, count] : counts) {
            const Channel* channel = definitions_.find(id);
            if (!channel) return std::nullopt;
            if (is_wanted(*channel)) wanted += count;
        }
        return wanted;
    }

    std::vector<Tally> tally(const Counts& counts) {
        std::vector<Tally> tallies;
        for (const auto& [id, count] : counts)
            if (count > 0) tallies.push_back({*definitions_.find(id), count});
        return tallies;
    }

    RecordFile file_;
    std::function<bool(const Channel&)> wanted_;
    std::map<const Channel*, bool> verdicts_;
    Definitions definitions_;
    Counts statistics_;
    std::optional<std::uint64_t> chunk_indexes_;  ///< The next that may matter, if they are in the chunks' order

    std::uint64_t offset_ = magic.size();  ///< Of the next record outside a chunk
    Fields chunk_;                         ///< What is left of the open one
    Opcode previous_ = Opcode::invalid;
    bool ended_ = false;
    std::uint64_t to_skip_ = 0;
    Counts met_;
    std::optional<std::uint64_t> unsearched_;  ///< From here on, chunks may have been passed over unopened
    std::uint64_t chunks_done_ = 0;            ///< The end of the last chunk that was opened or passed
    std::uint64_t last_tried_ = 0;             ///< The start of the last chunk that was come to
    std::optional<Record> damaged_chunk_;
};

Reader::Reader(const std::filesystem::path& file, std::function<bool(const Channel&)> wanted)
    : state_(std::make_unique<State>(file, std::move(wanted))) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

std::optional<Message> Reader::next() { return state_->next(); }

const Metadata* Reader::metadata(std::string_view name) const {
    const auto found = state_->metadata.find(name);
    return found == state_->metadata.end() ? nullptr : &found->second;
}

bool Reader::is_cut_off() const { return state_->is_cut_off; }
const std::string& Reader::library() const { return state_->library; }
std::vector<Tally> Reader::tally() const { return state_->tally(); }
void Reader::select(std::function<bool(const Channel&)> wanted) { state_->select(std::move(wanted)); }
std::uint64_t Reader::skip(std::uint64_t count) { return state_->skip(count); }
std::optional<std::uint64_t> Reader::pass_damage() { return state_->pass_damage(); }

}  // namespace wrasse::mcap
