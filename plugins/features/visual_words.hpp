#pragma once

#include <cstdint>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "common/working_size.hpp"
#include "dense_words.hpp"
#include "orb_words.hpp"

namespace wrasse::features {

/// The words of one image. Centres and sizes are in pixels of the image at the size it was analysed.
struct ImageWords {
    cv::Size analysed;
    std::vector<std::uint16_t> ids;
    std::vector<float> x, y, size;
};

using common::working_size;

/// Texture, colour and ORB words in one vocabulary, numbered in that order.
class VisualWords {
public:
    struct Options {
        bool texture = true;
        bool colour = true;
        int orb = 0;                       ///< The most ORB features in an image.
        std::filesystem::path vocabulary;  ///< For ORB words; empty for the built-in one.

        /// Throws, saying what to change, if they give no words or contradict one another.
        void check() const;
    };

    /// Throws, saying what to change, if the options are wrong, or the vocabulary cannot be used.
    explicit VisualWords(const Options& options);

    /// `image` is 8-bit grey or BGR, of any size. An empty image has no words.
    ImageWords operator()(const cv::Mat& image);

    std::uint32_t vocabulary_size() const { return vocabulary_size_; }
    /// Equal for two extractors only if their ids mean the same.
    std::uint64_t fingerprint() const { return fingerprint_; }

private:
    /// Appends a kind of word to the vocabulary, and returns its first id.
    std::uint32_t add_kind(std::size_t size, std::uint64_t meaning);

    std::optional<TextureWords> texture_;
    std::optional<ColourWords> colour_;
    std::optional<OrbWords> orb_;
    std::uint32_t first_texture_ = 0, first_colour_ = 0, first_orb_ = 0;
    std::uint32_t vocabulary_size_ = 0;
    std::uint64_t fingerprint_ = 0;
};

}  // namespace wrasse::features
