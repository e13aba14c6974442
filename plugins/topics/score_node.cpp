#include "agreement.hpp"

#include "common/even_sample.hpp"
#include "common/labelling.hpp"

#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace wrasse::topics {

struct ScoreNode : Node {
    static constexpr Role role = Role::observer;

    Matched<Topics> topics{this, "topics", "Each frame's words and their labels"};
    Matched<Image> classes{this, "classes", "The true class of each pixel, as a grey value, at any size"};

    Param<std::vector<double>> ignore{this, "ignore", {255}, between(0, 255), "Classes to leave out"};
    Param<int> frames{this, "frames", 256, between(2, 65536), "The most frames to keep for the final model to label"};

    struct Judged {
        Topics topics;                                   ///< Without the model.
        std::vector<std::optional<std::uint8_t>> truth;  ///< Under each word, unless it is ignored.

        void add_to(Agreement& agreement, std::span<const Label> labels) const {
            for (std::size_t i = 0; i < labels.size(); ++i)
                if (truth[i]) agreement.add(*truth[i], labels[i]);
        }
    };

    Agreement online;
    std::optional<common::EvenSample<Judged>> sample;
    Topics latest;

    void check() const override {
        if (std::ranges::any_of(*ignore, [](double value) { return value != std::floor(value); }))
            throw std::invalid_argument("'ignore' lists classes, which are whole numbers");
    }

    void start() override { sample.emplace(*frames); }

    void process() override {
        latest = *topics;
        Judged judged{latest, truth_under_words()};
        judged.topics.word_given_topic = {};
        judged.add_to(online, latest.labels);
        sample->offer([&] { return std::move(judged); });
    }

    void stop() override {
        metric("words_scored", static_cast<double>(online.total()));
        if (online.total() == 0) return warn("no word fell on a class, so there is no score: check 'ignore'");
        metric("nmi_online", online.nmi());
        Agreement final;
        for (const Judged& judged : sample->items())
            judged.add_to(final, common::Labelling(judged.topics, latest).labels());
        if (final.total() > 0) metric("nmi", final.nmi());
    }

private:
    std::vector<std::optional<std::uint8_t>> truth_under_words() const {
        const Words& words = topics->words;
        const std::size_t count = words.ids.size();
        if (words.x.size() != count || words.y.size() != count || topics->labels.size() != count)
            throw std::runtime_error("a frame must have one position and one label for each word");
        if (count == 0) return {};
        const double shape = (1.0 * classes->width * words.height) / (1.0 * classes->height * words.width);
        if (!(std::abs(shape - 1) < 0.03)) {
            throw std::runtime_error(
                fmt::format("the classes at {:g} s are {}x{}, but the words are from an image of another shape, {}x{}: "
                            "give each image its own mask, in the same order",
                            to_seconds(observed()), classes->width, classes->height, words.width, words.height));
        }
        const std::size_t depth = channels(*classes);
        std::vector<std::optional<std::uint8_t>> truth(count);
        for (std::size_t i = 0; i < count; ++i) {
            const int column = common::cell_along(words.x[i], words.width, static_cast<int>(classes->width));
            const int row = common::cell_along(words.y[i], words.height, static_cast<int>(classes->height));
            const auto pixel = classes->row(row).subspan(column * depth, depth);
            if (pixel.front() != pixel.back() || pixel.front() != pixel[depth / 2]) {
                throw std::runtime_error(
                    fmt::format("the classes at {:g} s are in colour: save the masks as grey PNG files, with a value "
                                "for each class",
                                to_seconds(observed())));
            }
            if (std::ranges::count(*ignore, pixel.front()) == 0) truth[i] = pixel.front();
        }
        return truth;
    }
};
WRASSE_NODE(ScoreNode, "topics.score", "Scores topics against true classes, by normalised mutual information");

}  // namespace wrasse::topics
