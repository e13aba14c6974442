/// Tells coral from all else, patch by patch: a small network on top of features that are never trained.
#pragma once

#include "common/resnet/patch_features.hpp"

#include <optional>

namespace wrasse::survey {

/// How the names of the simulator's frames begin, which marks a classifier that learns from nothing else.
inline constexpr std::string_view simulated_prefix = "simulated-";

/// The stages of a backbone that describe a patch. The fourth is too coarse to help.
inline constexpr int cover_stages = 3;

struct Description {
    int patch_px = 16;                                ///< As in colour_and_texture()
    bool colour = true;                               ///< False takes every image for grey
    std::optional<resnet::PatchFeatures> backbone{};  ///< Its features follow those of colour and texture

    int feature_count() const;

    /// A row for each patch of an 8-bit grey or BGR image.
    cv::Mat1f operator()(cv::Mat image);
};

/// One hidden layer. The last row of each matrix of weights is its bias.
struct Head {
    resnet::Standardisation standardisation;
    cv::Mat1f hidden;
    cv::Mat1f output;

    /// Both take and give a row for each patch.
    cv::Mat1f activations(const cv::Mat1f& standardised) const;
    cv::Mat1f logits(const cv::Mat1f& activations) const;

    /// Cover::map for the features of an image of that size.
    cv::Mat1b map(const cv::Mat1f& features, cv::Size image) const;
};

struct Classifier {
    Description describe;
    Head head;
    bool simulated = false;  ///< It has seen only the simulator

    /// Throws, naming the file and the fault, unless it holds a whole classifier.
    static Classifier load(const std::filesystem::path& path);
    void save(const std::filesystem::path& path) const;

    /// Cover::map for an 8-bit grey or BGR image.
    cv::Mat1b operator()(const cv::Mat& image);
};

/// Whether an image has one channel, or three that are the same but for the noise of compression.
bool is_grey(const cv::Mat& image);

}  // namespace wrasse::survey
