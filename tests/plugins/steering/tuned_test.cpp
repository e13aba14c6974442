#include "common/resnet/fixed_point.hpp"
#include "libtorch.hpp"
#include "model/predictor.hpp"
#include "random_model.hpp"
#include "support/files.hpp"
#include "tuned/network.hpp"
#include "tuned/onednn.hpp"
#include "tuned/tuned_backend.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <opencv2/imgcodecs.hpp>

#include <bit>
#include <set>

namespace {
thread_local std::size_t allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size)) return memory;
    throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace wrasse::steering {
namespace {

std::vector<Logits> sample(Backend& backend, const Model& model, const cv::Mat& image, int count, int seed = 1) {
    std::vector<float> masks(static_cast<std::size_t>(count) * mask_size(model.architecture));
    Dropout{model}.draw(seed, masks);
    std::vector<Logits> logits(count);
    backend.run(prepared(model, image), masks, logits);
    return logits;
}

double relative_error(std::vector<Logits> found, std::vector<Logits> expected) {
    const auto numbers = [](std::vector<Logits>& logits) {
        return cv::Mat(static_cast<int>(logits.size()), 2 * class_count, CV_32F, logits.data());
    };
    return cv::norm(numbers(found), numbers(expected), cv::NORM_L2 | cv::NORM_RELATIVE);
}

float widened(Bf16 value) { return std::bit_cast<float>(static_cast<std::uint32_t>(value) << 16); }

/// Rounds as bf16_convolution() does, on processors that cannot run it.
class EmulatedBf16 final : public Convolution<Bf16> {
public:
    explicit EmulatedBf16(FoldedLayer layer)
        : extent_{layer.convolved}, in_(elements(layer.in)), sums_(elements(extent_)) {
        std::ranges::transform(bf16_weights(layer), layer.weights.begin(), widened);
        exact_ = fp32_convolution(layer);
    }

    void run(const Bf16* in, const Epilogue<Bf16>& epilogue, Bf16* out) override {
        std::ranges::transform(std::span{in, in_.size()}, in_.begin(), widened);
        exact_->run(in_.data(), {.identity = true}, sums_.data());
        round_to_bf16(sums_, out);
        finish(out, extent_, epilogue, out);
    }

    static std::unique_ptr<Backend> network(const Model& model) {
        return std::make_unique<TunedNetwork<Bf16>>(
            model, [](const FoldedLayer& layer) { return std::make_unique<EmulatedBf16>(layer); });
    }

private:
    Extent extent_;
    std::vector<float> in_, sums_;
    std::unique_ptr<Convolution<float>> exact_;
};

TEST(TunedSteering, GivesLibTorchsLogitsAtAnySizeInEveryPrecisionAndInstructionSet) {
    for (const Architecture architecture : {Architecture{16, 128, 96}, {5, 33, 47}, {24, 101, 75}, {32, 32, 161}}) {
        const Model model = random_model(architecture);
        const cv::Mat image = random_image({architecture.input_width, architecture.input_height});
        const std::vector<Logits> expected = sample(*libtorch_backend(model, false), model, image, 3);
        ASSERT_GT(relative_error({expected[0]}, {expected[1]}), 0.1) << "the masks must matter";
        const auto error = [&](std::unique_ptr<Backend> backend) {
            return relative_error(sample(*backend, model, image, 3), expected);
        };
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            SCOPED_TRACE(std::string{hwy::TargetName(target)} + ", width " + std::to_string(architecture.width));
            hwy::SetSupportedTargetsForTest(target);
            EXPECT_LT(error(tuned_backend(model, Precision::fp32)), 1e-5);
            EXPECT_LT(error(tuned_backend(model, Precision::int16)), 5e-3);
            EXPECT_LT(error(available(Precision::bf16) ? tuned_backend(model, Precision::bf16)
                                                       : EmulatedBf16::network(model)),
                      2e-2);
            hwy::SetSupportedTargetsForTest(0);
        }
    }
}

TEST(TunedSteering, PicksTheReferencesClassesOn99PercentOfRealFrames) {
    WRASSE_NEEDS_DATA();
    const Model model = random_model({16, 96, 72});
    const auto reference = libtorch_backend(model, false);
    const auto tuned = tuned_backend(model, best_precision(model.architecture));
    const auto classes = [](const Logits& logits) {
        return std::pair{std::ranges::max_element(logits.yaw) - logits.yaw.begin(),
                         std::ranges::max_element(logits.pitch) - logits.pitch.begin()};
    };
    std::set<std::filesystem::path> files{std::filesystem::directory_iterator{testing::data_folder() / "coral/images"},
                                          {}};
    std::set<decltype(classes({}))> seen;
    int frames = 0;
    int agreed = 0;
    for (const auto& file : files) {
        const cv::Mat image = cv::imread(file.string());
        const std::vector<Logits> expected = sample(*reference, model, image, 4, frames);
        const std::vector<Logits> found = sample(*tuned, model, image, 4, frames);
        for (std::size_t i = 0; i < found.size(); ++i, ++frames) {
            agreed += classes(found[i]) == classes(expected[i]) ? 1 : 0;
            seen.insert(classes(expected[i]));
        }
    }
    EXPECT_GE(seen.size(), 5U);
    EXPECT_GE(agreed, 0.99 * frames);
}

TEST(TunedSteering, OverflowsNoSumOnTheWorstInput) {
    // Equal weights on equal activations, in stripes that follow the signs of Winograd's transform.
    const Model model = random_model({64, 192, 192});
    for (const Layer& description : layers(model.architecture)) {
        if (!description.convolution.starts_with("layer2.0") && description.convolution != "layer4.1.conv1") continue;
        FoldedLayer layer{model.tensors, description};
        std::ranges::fill(layer.weights, 1.0F);
        const std::vector<float> ones(layer.out.channels, 1);
        const Epilogue<float> epilogue{ones.data(), layer.bias.data()};
        const auto exact = fp32_convolution(layer);
        const auto fixed = fixed_point_convolution(layer);
        for (const int stripe : {1, 2, 1000}) {
            std::vector<float> in(elements(layer.in));
            for (std::size_t at = 0; at < in.size(); ++at) {
                const int pixel = static_cast<int>(at) / layer.in.channels;
                in[at] = (pixel / layer.in.width / stripe + pixel % layer.in.width / stripe) % 2 == 0 ? 1e6F : 0;
            }
            std::vector<float> expected(elements(layer.out));
            std::vector<float> found(expected.size());
            exact->run(in.data(), epilogue, expected.data());
            fixed->run(in.data(), epilogue, found.data());
            EXPECT_LT(cv::norm(found, expected, cv::NORM_INF | cv::NORM_RELATIVE), 1e-2) << layer.convolution;
        }
    }
}

TEST(TunedSteering, GivesTheHeadsBiasWhenEveryChannelIsDropped) {
    const Model model = random_model({8, 64, 64});
    Logits logits;
    tuned_backend(model, Precision::int16)
        ->run(prepared(model, random_image({64, 64})), std::vector<float>(mask_size(model.architecture)), {&logits, 1});
    EXPECT_TRUE(std::ranges::equal(logits.yaw, model.values("yaw.bias")));
}

TEST(TunedSteering, AllocatesNothingForAFrameInInt16) {
    const Model model = random_model({16, 128, 96});
    const std::size_t at_first = allocations;
    Predictor predictor{model, tuned_backend(model, Precision::int16), 4};
    const cv::Mat image = random_image({128, 96});
    predictor.predict(image, 0);
    const std::size_t when_warm = allocations;
    predictor.predict(image, 1);
    EXPECT_GT(when_warm, at_first);
    EXPECT_EQ(allocations, when_warm);
}

}  // namespace
}  // namespace wrasse::steering
