#include "visual_words.hpp"

#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/words.hpp>
#include <wrasse/node.hpp>

#include <optional>

namespace wrasse::features {

struct WordsNode : Node {
    Input<Image> image{this, "image", "Grey or colour images of any size"};
    Output<Words> words{this, "words", "The visual words of each image"};

    Param<bool> texture{this, "texture", true, "Dense words for how rough the image is at four scales"};
    Param<bool> colour{this, "colour", true, "Dense words for colour; grey footage has none"};
    Param<int> orb{this, "orb", 0, between(0, 100'000), "The most ORB words in an image; the paper has 1000"};
    Param<Path> vocabulary{this, "vocabulary", Path{}, "For ORB words, from `wrasse vocabulary`; one is built in"};

    std::optional<VisualWords> extract;

    VisualWords::Options options() const { return {*texture, *colour, *orb, *vocabulary}; }

    void check() const override { options().check(); }
    void start() override { extract.emplace(options()); }

    void process() override {
        const ImageWords found = (*extract)(as_mat(*image));
        words.send({.width = static_cast<std::uint32_t>(found.analysed.width),
                    .height = static_cast<std::uint32_t>(found.analysed.height),
                    .vocabulary_size = extract->vocabulary_size(),
                    .vocabulary = extract->fingerprint(),
                    .ids = found.ids,
                    .x = found.x,
                    .y = found.y,
                    .size = found.size});
    }
};
WRASSE_NODE(WordsNode, "features.words", "Describes an image as visual words with positions");

}  // namespace wrasse::features
