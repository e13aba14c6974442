#include "cover/classifier.hpp"

#include "common/resnet/matrix.hpp"
#include "common/working_size.hpp"
#include "cover/colour_and_texture.hpp"

namespace wrasse::survey {
namespace {

constexpr const char* classifier_format = "wrasse-cover";
constexpr const char* classifier_version = "1";

cv::Mat1f affine(const cv::Mat1f& inputs, const cv::Mat1f& weights) {
    const cv::Mat1f bias = weights.row(inputs.cols);
    return resnet::matrix_product(inputs, weights.rowRange(0, inputs.cols)) + cv::repeat(bias, inputs.rows, 1);
}

Classifier interpret_classifier(resnet::Safetensors file) {
    auto& [tensors, metadata] = file;
    resnet::take_format(metadata, classifier_format, classifier_version,
                        "a classifier of coral; make one with `wrasse train cover`");
    Classifier classifier;
    Description& describe = classifier.describe;
    int units = 0;
    resnet::take_numbers(metadata, "patch_px", describe.patch_px);
    resnet::take_numbers(metadata, "colour", describe.colour);
    resnet::take_numbers(metadata, "simulated", classifier.simulated);
    resnet::take_numbers(metadata, "hidden_units", units);
    if (describe.patch_px < 1 || describe.patch_px > common::working_patch || units < 1) {
        throw std::runtime_error{"its metadata is damaged: 'patch_px' or 'hidden_units' is out of range"};
    }
    if (tensors.contains("conv1.weight")) describe.backbone.emplace(resnet::Backbone::among(tensors, cover_stages));

    const int features = describe.feature_count();
    resnet::require_tensors(tensors, {{"head.mean", {1, features}},
                                      {"head.gain", {1, features}},
                                      {"head.hidden", {features + 1, units}},
                                      {"head.output", {std::int64_t{units} + 1, 1}}});
    const auto matrix = [&](const char* name) { return resnet::as_matrix(file.tensors.at(name)); };
    classifier.head = {{matrix("head.mean"), matrix("head.gain")}, matrix("head.hidden"), matrix("head.output")};
    return classifier;
}

}  // namespace

bool is_grey(const cv::Mat& image) {
    if (image.channels() == 1) return true;
    constexpr double noise = 2;
    cv::Mat few;
    cv::resize(image, few, {64, 48}, 0, 0, cv::INTER_NEAREST);
    std::vector<cv::Mat> planes;
    cv::split(few, planes);
    return std::max(cv::norm(planes[0], planes[1], cv::NORM_INF), cv::norm(planes[2], planes[1], cv::NORM_INF)) <=
           noise;
}

int Description::feature_count() const {
    return colour_and_texture_count + (backbone ? backbone->backbone().channels() : 0);
}

cv::Mat1f Description::operator()(cv::Mat image) {
    if (image.empty()) throw std::runtime_error{"an image has no pixels"};
    if (!colour && image.channels() == 3) cv::cvtColor(image, image, cv::COLOR_BGR2GRAY);
    cv::Mat1f features = colour_and_texture(image, patch_px);
    if (backbone) {
        cv::Mat1f roots;  // Of activations, whose tails are long
        cv::sqrt((*backbone)(image), roots);
        cv::hconcat(features, roots, features);
    }
    return features;
}

cv::Mat1f Head::activations(const cv::Mat1f& standardised) const { return cv::max(affine(standardised, hidden), 0.0); }

cv::Mat1f Head::logits(const cv::Mat1f& activations) const { return affine(activations, output); }

cv::Mat1b Head::map(const cv::Mat1f& features, cv::Size image) const {
    cv::Mat1f standardised = features.clone();
    standardisation.apply(standardised);
    const cv::Mat1f scores = logits(activations(standardised));
    cv::Mat1b probabilities(common::patch_grid(image));
    std::transform(scores.begin(), scores.end(), probabilities.begin(),
                   [](float score) { return cv::saturate_cast<std::uint8_t>(255 / (1 + std::exp(-score))); });
    return probabilities;
}

Classifier Classifier::load(const std::filesystem::path& path) {
    return resnet::load_safetensors(path, interpret_classifier);
}

void Classifier::save(const std::filesystem::path& path) const {
    resnet::Safetensors file{.tensors = {{"head.mean", resnet::as_tensor(head.standardisation.mean)},
                                         {"head.gain", resnet::as_tensor(head.standardisation.gain)},
                                         {"head.hidden", resnet::as_tensor(head.hidden)},
                                         {"head.output", resnet::as_tensor(head.output)}},
                             .metadata = {{"format", classifier_format},
                                          {"format_version", classifier_version},
                                          {"patch_px", std::to_string(describe.patch_px)},
                                          {"colour", describe.colour ? "1" : "0"},
                                          {"simulated", simulated ? "1" : "0"},
                                          {"hidden_units", std::to_string(head.hidden.cols)}}};
    if (describe.backbone) file.tensors.merge(resnet::Tensors{describe.backbone->backbone().tensors});
    resnet::write_safetensors(path, file);
}

cv::Mat1b Classifier::operator()(const cv::Mat& image) { return head.map(describe(image), image.size()); }

}  // namespace wrasse::survey
