#include "patch_vocabulary.hpp"

#include "common/resnet/matrix.hpp"
#include "common/working_size.hpp"

#include <fmt/core.h>
#include <wrasse/hosting/hash.hpp>

namespace wrasse::features {
namespace {

constexpr const char* patch_format = "wrasse-patch-vocabulary";
constexpr const char* patch_version = "1";

// Part of the format's meaning: change its version with either.
constexpr int word_stages = 2;
constexpr double blur_in_patches = 1;

constexpr char builtin_patch_bytes[] =
#include "builtin_patch_vocabulary.inc"
    ;

std::uint64_t fingerprint_of(const resnet::Tensors& tensors, std::uint64_t salt) {
    hosting::Hash hash;
    for (const auto& [name, tensor] : tensors) {
        hash.add({reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float)});
    }
    return hash.add(salt).value();
}

resnet::Tensors tensors_of(const PatchVocabulary& vocabulary) {
    return {{"mean", resnet::as_tensor(vocabulary.standardisation.mean)},
            {"gain", resnet::as_tensor(vocabulary.standardisation.gain)},
            {"centres", resnet::as_tensor(vocabulary.centres)}};
}

PatchVocabulary interpret_vocabulary(resnet::Safetensors file, const PatchDescriber& describer) {
    resnet::take_format(file.metadata, patch_format, patch_version,
                        "a vocabulary; make one with `wrasse vocabulary --from`");
    std::uint64_t weights = 0;
    int size = 0;
    resnet::take_numbers(file.metadata, "weights", weights);
    resnet::take_numbers(file.metadata, "words", size);
    if (weights != describer.fingerprint()) {
        throw std::runtime_error{
            "it was learned with other weights than those of `model`; learn one for these with `wrasse vocabulary "
            "--from`, and give it as `vocabulary`"};
    }
    if (size < 1 || size > PatchVocabulary::max_size) throw std::runtime_error{fmt::format("it has {} words", size)};
    const int features = describer.feature_count();
    resnet::require_tensors(file.tensors,
                            {{"mean", {1, features}}, {"gain", {1, features}}, {"centres", {size, features}}});
    const auto matrix = [&](const char* name) { return resnet::as_matrix(file.tensors.at(name)); };
    return {weights, {matrix("mean"), matrix("gain")}, matrix("centres")};
}

}  // namespace

PatchDescriber::PatchDescriber(const std::filesystem::path& weights)
    : features_{resnet::Backbone::load(weights, word_stages)} {}

cv::Mat1f PatchDescriber::operator()(const cv::Mat& image) {
    return resnet::blur_patches(features_(image), common::patch_grid(image.size()), blur_in_patches);
}

std::uint64_t PatchDescriber::fingerprint() const { return fingerprint_of(features_.backbone().tensors, 0); }

PatchVocabulary PatchVocabulary::load(const std::filesystem::path& path, const PatchDescriber& describer) {
    return resnet::load_safetensors(
        path, [&](resnet::Safetensors file) { return interpret_vocabulary(std::move(file), describer); });
}

PatchVocabulary PatchVocabulary::builtin(const PatchDescriber& describer) {
    constexpr std::size_t size = sizeof builtin_patch_bytes - 1;
    std::istringstream bytes{{builtin_patch_bytes, size}};
    try {
        return interpret_vocabulary(resnet::parse_safetensors(bytes, size), describer);
    } catch (const std::runtime_error& fault) {
        throw std::runtime_error{fmt::format("the built-in vocabulary is for timm/resnet18.a1_in1k: {}", fault.what())};
    }
}

void PatchVocabulary::save(const std::filesystem::path& path) const {
    resnet::write_safetensors(path,
                              {tensors_of(*this),
                               {{"format", patch_format},
                                {"format_version", patch_version},
                                {"weights", std::to_string(weights)},
                                {"words", std::to_string(size())}}},
                              resnet::Storage::fp16);
}

std::uint64_t PatchVocabulary::fingerprint() const { return fingerprint_of(tensors_of(*this), weights); }

void PatchVocabulary::project(cv::Mat1f& features) const {
    standardisation.apply(features);
    for (int row = 0; row < features.rows; ++row) cv::normalize(features.row(row), features.row(row));
}

std::vector<std::uint16_t> PatchVocabulary::nearest(cv::Mat1f features, int count) const {
    project(features);
    // Half of the squared distance, less a constant.
    cv::Mat1f halves;
    cv::reduce(centres.mul(centres) / 2, halves, 1, cv::REDUCE_SUM);
    cv::Mat1f distances = cv::repeat(halves.t(), features.rows, 1) - resnet::matrix_product(features, centres.t());

    std::vector<std::uint16_t> words;
    for (int row = 0; row < features.rows; ++row) {
        for (int rank = 0; rank < count; ++rank) {
            float* least = std::min_element(distances[row], distances[row] + size());
            words.push_back(least - distances[row]);
            *least = INFINITY;
        }
    }
    return words;
}

}  // namespace wrasse::features
