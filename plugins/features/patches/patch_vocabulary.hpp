/// Words for what a pretrained network finds in each patch of an image.
#pragma once

#include "common/resnet/patch_features.hpp"

namespace wrasse::features {

/// The first two stages of a ResNet-18, blurred over a patch's neighbours. Later stages know ImageNet's objects, and
/// told kinds of sea floor apart less well.
class PatchDescriber {
public:
    /// Throws, naming the file and the fault, unless it holds a ResNet-18.
    explicit PatchDescriber(const std::filesystem::path& weights);

    /// As resnet::PatchFeatures.
    cv::Mat1f operator()(const cv::Mat& image);

    int feature_count() const { return features_.backbone().channels(); }
    /// Of the weights.
    std::uint64_t fingerprint() const;

private:
    resnet::PatchFeatures features_;
};

/// Centres of k-means, among features that are standardised and then scaled to unit length.
struct PatchVocabulary {
    static constexpr int max_size = 4096;

    std::uint64_t weights = 0;  ///< The fingerprint of the describer
    resnet::Standardisation standardisation;
    cv::Mat1f centres;  ///< A row for each word

    /// Both throw, saying what to do, unless the vocabulary is whole and was learned with the describer's weights.
    static PatchVocabulary load(const std::filesystem::path& path, const PatchDescriber& describer);
    static PatchVocabulary builtin(const PatchDescriber& describer);
    void save(const std::filesystem::path& path) const;

    int size() const { return centres.rows; }
    /// Equal for two vocabularies only if their words mean the same.
    std::uint64_t fingerprint() const;

    /// Takes features into the space of the centres.
    void project(cv::Mat1f& features) const;

    /// For each row of `features`, its `count` nearest words, the nearest first. `count` is at most size().
    std::vector<std::uint16_t> nearest(cv::Mat1f features, int count) const;
};

}  // namespace wrasse::features
