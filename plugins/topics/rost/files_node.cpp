#include "common/labelling.hpp"
#include "number_rows.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace wrasse::topics {

/// A new file, with a row for each frame.
class RowFile {
public:
    explicit RowFile(Path file) : file_{std::move(file)} {
        if (exists(file_)) throw std::runtime_error(file_.string() + " is already being written by another node");
        stream_.open(file_, std::ios::binary);
        check();
    }

    void add(std::string_view time, const auto& values) {
        stream_ << fmt::format("{}{}{}\n", time, std::empty(values) ? "" : ",", fmt::join(values, ",")) << std::flush;
        check();
    }

private:
    void check() const {
        if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot write " + file_.string());
    }

    Path file_;
    std::ofstream stream_;
};

struct RostRow {
    Text time{};
    Topics topics{};  ///< Without the model.
};
WRASSE_MESSAGE(RostRow, "wrasse_topics/RostRow", "A frame that waits for the final model", time, topics);

/// Rows that wait on the disk, in a file that has no name and so cannot be left behind.
class RowSpool {
public:
    explicit RowSpool(const Path& file)
        : stream_{file, std::ios::binary | std::ios::in | std::ios::out | std::ios::trunc} {
        check();
        std::filesystem::remove(file);
    }

    void add(const RostRow& row) {
        const Bytes bytes = cdr::encode(row);
        stream_ << bytes.size() << ' ';
        stream_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        check();
        ++rows_;
    }

    void replay(auto use) {
        stream_.seekg(0);
        for (std::size_t i = 0, size = 0; i < rows_; ++i) {
            (stream_ >> size).ignore();
            Bytes bytes(size);
            stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
            check();
            use(cdr::decode<RostRow>(bytes));
        }
    }

private:
    void check() const {
        if (!stream_) throw std::system_error(errno, std::generic_category(), "cannot keep words in the run's folder");
    }

    std::fstream stream_;
    std::size_t rows_ = 0;
};

struct RostFilesNode : Node {
    static constexpr Role role = Role::observer;

    Matched<Topics> topics{this, "topics", "Each frame's words and topics"};
    Matched<Frame> frame{this, "frame", "If its source is a number, that is t. Otherwise t is in milliseconds",
                         optional};

    std::optional<RowFile> words, positions, perplexity;
    std::optional<RowSpool> spool;
    Topics latest;

    void start() override {
        words.emplace(run_folder() / "words.csv");
        positions.emplace(run_folder() / "positions.csv");
        perplexity.emplace(run_folder() / "perplexity.csv");
        spool.emplace(run_folder() / "words.spool");
    }

    void process() override {
        const Words& seen = topics->words;
        const std::size_t count = seen.ids.size();
        if (seen.x.size() != count || seen.y.size() != count || topics->labels.size() != count)
            throw std::runtime_error("a frame must have one position and one label for each word");
        const bool is_named = frame && parse_number(frame->source.view());
        const std::string time = is_named ? std::string{frame->source.view()} : fmt::to_string(observed() / 1ms);

        std::vector<float> places;
        for (std::size_t i = 0; i < count; ++i) places.insert(places.end(), {seen.x[i], seen.y[i]});
        words->add(time, seen.ids);
        positions->add(time, places);
        perplexity->add(time, std::array{static_cast<float>(topics->perplexity)});

        latest = *topics;
        RostRow row{time, latest};
        row.topics.words.size = {};
        row.topics.word_given_topic = {};
        spool->add(row);
    }

    /// Topics drift as they are learned, and these three files are read as if one model had made them.
    void stop() override {
        RowFile drawn{run_folder() / "topics.csv"};
        RowFile likeliest{run_folder() / "topics.maxlikelihood.csv"};
        RowFile histograms{run_folder() / "topics.hist.csv"};
        std::mt19937_64 random{seed()};
        spool->replay([&](const RostRow& row) {
            const common::Labelling labelling{row.topics, latest};
            std::vector<std::size_t> histogram(latest.distribution.size());
            for (const std::uint8_t label : labelling.labels()) ++histogram[label];
            drawn.add(row.time.view(), common::Labelling{row.topics, latest, &random}.labels());
            likeliest.add(row.time.view(), labelling.labels());
            histograms.add(row.time.view(), histogram);
        });
    }
};
WRASSE_NODE(RostFilesNode, "topics.rost_files", "Writes words and topics as the CSV files of rost-cli");

}  // namespace wrasse::topics
