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
            if (!has_begun_) leap();
            while (!ended_ && to_skip_ > 0) step();
        });
        return count - std::exchange(to_skip_, 0);
    }

    std::optional<std::uint64_t> pass_damage() {
        const auto chunk = std::exchange(damaged_chunk_, std::nullopt);
        const auto index = chunk ? file_.index_after(*chunk) : std::nullopt;
        const auto lost = index ? wanted_among(index->counts) : std::nullopt;
        if (lost) {
            offset_ = index->end;
            ended_ = is_cut_off = false;
        }
        return lost;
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
            if (!definitions_.find(id)) return;
        statistics_ = std::move(statistics);
        if (is_in_order) chunk_indexes_ = chunk_indexes;
    } catch (const Damage&) {  // NOLINT(bugprone-empty-catch): the data section says all that the summary does
    }

    /// Passes over the first chunks by the summary alone.
    void leap() try {
        if (!chunk_indexes_ || ended_ || file_.at(offset_).opcode != Opcode::chunk) return;
        for (Record entry = file_.at(*chunk_indexes_); entry.opcode == Opcode::chunk_index;
             entry = file_.at(entry.end)) {
            if (to_skip_ == 0 || !pass(parse_chunk_index(file_.content(entry)))) return;
        }
    } catch (const Damage&) {  // NOLINT(bugprone-empty-catch): the walk goes on from where this one stopped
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
        has_begun_ = true;
        if (pass(file_.index_after(chunk))) {
            if (!unsearched_) unsearched_ = chunk.start;
            return;
        }
        damaged_chunk_ = chunk;
        chunk_ = Fields(file_.open_chunk(chunk));
        damaged_chunk_.reset();
    }

    /// Goes past a chunk if its index shows nothing in it to be read.
    bool pass(const std::optional<IndexedChunk>& index) {
        const auto wanted = index ? wanted_among(index->counts) : std::nullopt;
        if (!wanted || *wanted > to_skip_ || index->end < offset_) return false;
        for (const auto& [id, count] : index->counts) met_[id] += count;
        to_skip_ -= *wanted;
        offset_ = index->end;
        return has_begun_ = true;
    }

    std::optional<Message> accept(Bytes content) {
        has_begun_ = true;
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

    /// Nothing if a channel is not yet known.
    std::optional<std::uint64_t> wanted_among(const Counts& counts) {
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
    std::optional<std::uint64_t> chunk_indexes_;  ///< Where they start, if they are in the order of the chunks

    std::uint64_t offset_ = magic.size();  ///< Of the next record outside a chunk
    Fields chunk_;                         ///< What is left of the open one
    Opcode previous_ = Opcode::invalid;
    bool has_begun_ = false;
    bool ended_ = false;
    std::uint64_t to_skip_ = 0;
    Counts met_;
    std::optional<std::uint64_t> unsearched_;  ///< From here on, chunks may have been passed over unopened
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
