#include "common/working_size.hpp"
#include "patch_vocabulary.hpp"

#include <fmt/core.h>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/topics.hpp>
#include <wrasse/node.hpp>

#include <optional>

namespace wrasse::features {

struct LearnedNode : Node {
    Input<Image> image{this, "image", "Grey or colour images of any size"};
    Output<Words> words{this, "words", "The visual words of each image"};

    Param<Path> model{this, "model", required, "A ResNet-18 as safetensors, such as that of timm/resnet18.a1_in1k"};
    Param<Path> vocabulary{this, "vocabulary", Path{}, "From `wrasse vocabulary --from`; one for timm's is built in"};
    Param<int> nearest{this, "nearest", 3, between(1, 16), "Words for each patch. Several tie like words together"};

    std::optional<PatchDescriber> describe;
    PatchVocabulary known;
    std::uint64_t fingerprint = 0;

    void start() override {
        describe.emplace(*model);
        known =
            vocabulary->empty() ? PatchVocabulary::builtin(*describe) : PatchVocabulary::load(*vocabulary, *describe);
        fingerprint = known.fingerprint();
        if (*nearest >= known.size() && *nearest > 1) {
            throw std::runtime_error{
                fmt::format("every patch would get all {} words of the vocabulary; lower `nearest`", known.size())};
        }
    }

    void process() override {
        Words found{.vocabulary_size = static_cast<std::uint32_t>(known.size()), .vocabulary = fingerprint};
        if (const cv::Mat pixels = as_mat(*image); !pixels.empty()) {
            found.ids = known.nearest((*describe)(pixels), *nearest);
            place(found, common::patch_grid(pixels.size()));
        }
        words.send(found);
    }

private:
    void place(Words& found, cv::Size grid) const {
        constexpr float side = common::working_patch;
        std::vector<float> x, y;
        for (int row = 0; row < grid.height; ++row) {
            for (int column = 0; column < grid.width; ++column) x.insert(x.end(), *nearest, (column + 0.5F) * side);
            y.resize(x.size(), (row + 0.5F) * side);
        }
        found.width = grid.width * common::working_patch;
        found.height = grid.height * common::working_patch;
        found.x = x;
        found.y = y;
        found.size = std::vector<float>(x.size(), side);
    }
};
WRASSE_NODE(LearnedNode, "features.learned", "Describes an image as words from a pretrained network's features");

struct AsTopicsNode : Node {
    Input<Words> words{this, "words", "From a vocabulary of at most 256"};
    Output<Topics> topics{this, "topics", "The same words, each labelled with its own number"};

    void process() override {
        if (words->vocabulary_size > 256) {
            throw std::runtime_error{fmt::format(
                "{} words are too many topics; learn a vocabulary with --words 256 or fewer", words->vocabulary_size)};
        }
        std::vector<float> shares(words->vocabulary_size);
        for (const std::uint16_t id : words->ids) {
            if (id >= shares.size()) throw std::runtime_error{fmt::format("the word {} is beyond its vocabulary", id)};
            shares[id] += 1 / static_cast<float>(words->ids.size());
        }
        topics.send({.words = *words,
                     .labels = std::vector<std::uint8_t>(words->ids.begin(), words->ids.end()),
                     .distribution = shares});
    }
};
WRASSE_NODE(AsTopicsNode, "features.as_topics",
            "Takes each word for a topic: k-means, as a baseline for a topic model");

}  // namespace wrasse::features
