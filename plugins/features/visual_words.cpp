#include "visual_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <utility>

namespace wrasse::features {
namespace {

// A saved topic model is tied to these: change one whenever the meaning of its words changes.
constexpr std::uint64_t texture_meaning = 0x7465'7874'0001;
constexpr std::uint64_t colour_meaning = 0x636f'6c72'0001;

cv::Mat resized(cv::Mat image, cv::Size size) {
    // Halving and then interpolating is several times faster than averaging areas at an odd ratio.
    while (image.cols >= 2 * size.width && image.rows >= 2 * size.height) {
        const cv::Size half = image.size() / 2;
        cv::Mat halved;
        cv::resize(image({{0, 0}, half * 2}), halved, half, 0, 0, cv::INTER_AREA);
        image = halved;
    }
    if (image.size() == size) return image;
    cv::Mat result;
    cv::resize(image, result, size, 0, 0, cv::INTER_LINEAR);
    return result;
}

void append(ImageWords& words, std::uint32_t id, float x, float y, float size) {
    words.ids.push_back(id);
    words.x.push_back(x);
    words.y.push_back(y);
    words.size.push_back(size);
}

void append(ImageWords& words, const WordGrid& grid, std::uint32_t first_id, float patch) {
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.cols; ++column) {
            if (const auto word = grid(row, column); word != ColourWords::none) {
                append(words, first_id + word, (column + 0.5F) * patch, (row + 0.5F) * patch, patch);
            }
        }
    }
}

}  // namespace

cv::Size working_size(cv::Size image) {
    const double area = static_cast<double>(image.width) * image.height;
    const double scale = std::sqrt(std::clamp(area, 320.0 * 240, 640.0 * 480) / area);
    // The limits only reshape a sliver, which could otherwise be thinner than a patch.
    const auto side = [&](int length) { return std::clamp(cvRound(length * scale), ColourWords::patch, 4096); };
    return {side(image.width), side(image.height)};
}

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
    const cv::Mat working = resized(image, words.analysed);
    const bool has_colour = working.channels() == 3;
    cv::Mat grey;
    if (has_colour) {
        cv::cvtColor(working, grey, cv::COLOR_BGR2GRAY);
    } else {
        grey = working;
    }

    if (texture_) append(words, (*texture_)(grey), first_texture_, TextureWords::patch);
    if (colour_ && has_colour) append(words, (*colour_)(working), first_colour_, ColourWords::patch);
    if (orb_) {
        for (const auto& word : (*orb_)(grey)) append(words, first_orb_ + word.id, word.x, word.y, word.size);
    }
    return words;
}

}  // namespace wrasse::features
