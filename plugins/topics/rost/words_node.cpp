#include "number_rows.hpp"
#include "online_lda.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/messages/words.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace wrasse::topics {

/// A file of words, and perhaps one of their positions, read in step.
class WordRows {
public:
    WordRows(const Path& words, const Path& positions, std::uint32_t vocabulary_size)
        : words_{words}, last_word_{vocabulary_size - 1} {
        if (!positions.empty()) positions_.emplace(positions);
    }

    bool next() {
        if (!words_.next()) {
            if (positions_ && positions_->next()) throw positions_->fault("the file of words has no row for this one");
            return false;
        }
        const std::size_t count = words_.numbers().size() - 1;
        if (count > max_frame_words) throw words_.fault(fmt::format("a row has at most {} words", max_frame_words));
        ids.resize(count);
        for (std::size_t i = 0; i < count; ++i) ids[i] = words_.whole(i + 1, last_word_, "a word");
        x.assign(count, 0);
        y.assign(count, 0);
        if (positions_) read_positions();
        return true;
    }

    const std::string& time() const { return words_.first_cell(); }

    std::vector<Word> ids;
    std::vector<double> x, y;

private:
    void read_positions() {
        if (!positions_->next()) throw words_.fault("the file of positions has no row for this one");
        const std::span numbers = positions_->numbers();
        if (numbers[0] != words_.numbers()[0]) {
            throw positions_->fault(
                fmt::format("the time is {}, but {} at {}", positions_->first_cell(), time(), words_.place()));
        }
        if (numbers.size() != 1 + 2 * ids.size()) {
            throw positions_->fault(
                fmt::format("{} numbers follow the time, but the {} words at {} need an x and a y each",
                            numbers.size() - 1, ids.size(), words_.place()));
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            x[i] = numbers[1 + 2 * i];
            y[i] = numbers[2 + 2 * i];
            if (std::max(std::abs(x[i]), std::abs(y[i])) > 1e7) throw positions_->fault("a position is beyond 1e7");
        }
    }

    NumberRows words_;
    std::optional<NumberRows> positions_;
    std::uint32_t last_word_;
};

struct RostWordsNode : Source {
    Output<Words> words{this, "words", "The words of each row"};
    Output<Frame> frame{this, "frame", "Its number, and its t as the source"};

    Param<Path> file{this, "file", required, "Rows of t,w1,w2,..."};
    Param<Path> positions{this, "positions", Path{}, "Rows of t,x1,y1,x2,y2,...; without them a row is one place"};
    Param<int> vocabulary_size{this, "vocabulary_size", 0, between(0, max_vocabulary),
                               "rost-cli's V; 0 for one more than the highest word"};
    Param<double> rate{this, "fps", 1.0, between(1e-4, 1e6), "Rows a second. Their t only names them"};

    std::optional<WordRows> rows;
    std::uint32_t size = 0;
    double left = 0, top = 0, right = 0, bottom = 0;
    std::uint64_t sent = 0;

    Pace pace() const override { return Pace::computed; }

    /// Reads the files through once, for their sizes and so that a bad row is found before any work is done.
    void start() override {
        size = *vocabulary_size;
        std::uint64_t count = 0;
        for (WordRows all{*file, *positions, size > 0 ? size : std::uint32_t{max_vocabulary}}; all.next(); ++count) {
            if (stopping()) return;
            for (std::size_t i = 0; i < all.ids.size(); ++i) {
                size = std::max<std::uint32_t>(size, all.ids[i] + 1);
                std::tie(left, right) = std::minmax({left, right, all.x[i]});
                std::tie(top, bottom) = std::minmax({top, bottom, all.y[i]});
            }
        }
        if (count == 0 || size == 0)
            throw std::runtime_error(file->string() + " has no words: its rows are t,w1,w2,...");
        if (left < 0 || top < 0)
            note(fmt::format("positions now count from {}, {}, so that none is negative", left, top));
        expect_end(time_of(count - 1));
        rows.emplace(*file, *positions, size);
    }

    void produce() override {
        constexpr std::uint64_t fingerprint = 0x726f7374;  // "rost": the file does not say what its words mean.
        if (!rows || !rows->next()) return finish();
        const auto from = [](double least, const std::vector<double>& values) {
            std::vector<float> shifted(values.size());
            std::ranges::transform(values, shifted.begin(), [&](double value) { return value - least; });
            return shifted;
        };
        words.send(
            {static_cast<std::uint32_t>(right - left) + 1, static_cast<std::uint32_t>(bottom - top) + 1, size,
             fingerprint, rows->ids, from(left, rows->x), from(top, rows->y), std::vector<float>(rows->ids.size(), 1)},
            time_of(sent));
        frame.send({sent, rows->time()}, time_of(sent));
        ++sent;
    }

private:
    Time time_of(std::uint64_t row) const { return from_seconds(static_cast<double>(row) / *rate); }
};
WRASSE_NODE(RostWordsNode, "topics.rost_words", "Reads visual words from the CSV files of rost-cli");

}  // namespace wrasse::topics
