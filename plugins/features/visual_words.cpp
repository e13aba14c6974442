#include "visual_words.hpp"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <utility>

namespace wrasse::features {
namespace {

// A saved topic model is tied to these: change one whenever the meaning of its words changes.
constexpr std::uint64_t texture_meaning = 0x7465'7874'0002;
constexpr std::uint64_t colour_meaning = 0x636f'6c72'0002;

/// Dense words come from an image this many times smaller than the one for ORB, which averages its noise away.
constexpr int dense_reduction = 2;
static_assert(patch_side * dense_reduction == common::working_patch);

using common::resized;

void append(ImageWords& words, std::uint32_t id, float x, float y, float size) {
    words.ids.push_back(id);
    words.x.push_back(x);
    words.y.push_back(y);
    words.size.push_back(size);
}

void append(ImageWords& words, const WordGrid& grid, std::uint32_t first_id) {
    constexpr float side = patch_side * dense_reduction;
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.cols; ++column) {
            append(words, first_id + grid(row, column), (column + 0.5F) * side, (row + 0.5F) * side, side);
        }
    }
}

cv::Mat as_grey(const cv::Mat& image) {
    if (image.channels() == 1) return image;
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

}  // namespace

void VisualWords::Options::check() const {
    if (!texture && !colour && orb == 0) {
        throw std::invalid_argument("every kind of word is off: turn on texture or colour, or set orb above 0");
    }
    if (orb == 0 && !vocabulary.empty()) {
        throw std::invalid_argument("a vocabulary is for ORB words, but orb is 0: set orb to a number such as 1000");
    }
}

VisualWords::VisualWords(const Options& options) {
    options.check();
    if (options.texture) {
        texture_.emplace();
        first_texture_ = add_kind(TextureWords::vocabulary_size, texture_meaning);
    }
    if (options.colour) {
        colour_.emplace();
        first_colour_ = add_kind(ColourWords::vocabulary_size, colour_meaning);
    }
    if (options.orb > 0) {
        const auto vocabulary =
            options.vocabulary.empty() ? Vocabulary::builtin() : Vocabulary::load(options.vocabulary);
        first_orb_ = add_kind(vocabulary.size(), vocabulary.fingerprint());
        orb_.emplace(vocabulary, options.orb);
    }
    if (vocabulary_size_ > Vocabulary::max_size) {
        throw std::invalid_argument(
            fmt::format("{} has too many words: beside texture and colour there is room for {}; learn a smaller one",
                        options.vocabulary.string(), Vocabulary::max_size - first_orb_));
    }
}

std::uint32_t VisualWords::add_kind(std::size_t size, std::uint64_t meaning) {
    fingerprint_ = (fingerprint_ ^ meaning) * 0x9e37'79b9'7f4a'7c15;
    return std::exchange(vocabulary_size_, vocabulary_size_ + size);
}

ImageWords VisualWords::operator()(const cv::Mat& image) {
    ImageWords words;
    if (image.empty()) return words;
    words.analysed = working_size(image.size());
    if (texture_ || colour_) {
        const cv::Mat reduced = resized(image, words.analysed / dense_reduction);
        if (texture_) append(words, (*texture_)(as_grey(reduced)), first_texture_);
        if (colour_ && image.channels() == 3) append(words, (*colour_)(reduced), first_colour_);
    }
    if (orb_) {
        for (const auto& word : (*orb_)(resized(as_grey(image), words.analysed))) {
            append(words, first_orb_ + word.id, word.x, word.y, word.size);
        }
    }
    return words;
}

}  // namespace wrasse::features
