#include "torch/learner.hpp"
#include "footage.hpp"
#include "model/dropout.hpp"
#include "support/pretrained.hpp"
#include "train/starting_model.hpp"

#include <opencv2/core.hpp>

#include <numeric>
#include <random>
#include <sstream>

namespace wrasse::steering {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

Model tiny_model() { return starting_model({.width = 4, .size = cv::Size{32, 32}}, 0); }

/// Random images, all labelled with the index 5 for yaw and 1 for pitch.
Batch random_batch(const Architecture& architecture, std::size_t images) {
    std::mt19937 random;
    Batch batch{std::vector<float>(images * 3 * architecture.input_width * architecture.input_height),
                std::vector<float>(images * mask_size(architecture))};
    std::ranges::generate(batch.input, [&] { return std::normal_distribution<float>{}(random); });
    std::ranges::generate(batch.uniforms, [&] { return std::uniform_real_distribution{0.01F, 0.99F}(random); });
    for (std::size_t i = 0; i < images; ++i) batch.classes.insert(batch.classes.end(), {5, 1});
    return batch;
}

double probability(const std::array<float, class_count>& logits, int index) {
    return 1 / std::accumulate(logits.begin(), logits.end(), 0.0,
                               [&](double sum, float logit) { return sum + std::exp(logit - logits[index]); });
}

TEST(Learning, TheBestConfidenceIsThatOfTheCorrectedLoss) {
    const Model model = tiny_model();
    Batch batch = random_batch(model.architecture, 2);
    std::ranges::fill(batch.input, 0.0F);
    // As the paper prints it, the entropy's weight is negative.
    for (const auto& [entropy, best] : {std::pair{Objective{}.entropy, 0.873}, {0, 0.914}, {-0.1, 0.940}}) {
        Model blind = model;
        for (auto& [name, tensor] : blind.tensors) std::ranges::fill(tensor.values, 0.0F);
        Learner learner{blind, {.entropy = entropy}, false};
        Learner::Pass pass;
        for (int step = 1; step <= 130; ++step) {
            learner.accumulate(pass = learner.backward(batch));
            learner.update(0.2, step);
        }
        EXPECT_NEAR(probability(pass.logits[0].yaw, 5), best, 0.001);
        EXPECT_NEAR(probability(pass.logits[0].pitch, 1), best, 0.001);
    }
}

/// Adam's first moment after one step is a tenth of the gradient. The parameters lie in the order of their names.
float first_gradient(const Model& model, const Objective& objective, const Batch& batch, const std::string& name) {
    Learner learner{model, objective, false};
    learner.accumulate(learner.backward(batch));
    learner.update(1e-4, 1);
    std::size_t place = 0;
    for (auto other = model.tensors.begin(); other->first != name; ++other) {
        if (other->first.find(".running_") == std::string::npos) place += other->second.values.size();
    }
    return 10 * learner.moments().at("adam.first_moment").values[place];
}

TEST(Learning, ADropoutRateFeelsBothTheLabelsAndTheRegulariser) {
    const Model model = tiny_model();
    const Batch batch = random_batch(model.architecture, 4);
    const std::string rate = "layer2.0.conv1.dropout_logit";
    const float of_labels = first_gradient(model, {.regularisation = 0}, batch, rate);
    EXPECT_GT(std::abs(of_labels), 1e-6);

    // The derivative by logit p of |W|^2 / (2 (1 - p)) + D (p ln p + (1 - p) ln (1 - p)).
    const auto& w = model.values("layer2.0.conv1.weight");
    const double p = 0.1, channels = 8, squares = std::inner_product(w.begin(), w.end(), w.begin(), 0.0);
    const double expected = squares / 2 * p / (1 - p) + channels * p * (1 - p) * std::log(p / (1 - p));
    EXPECT_NEAR(first_gradient(model, {.regularisation = 0.5}, batch, rate) - of_labels, 0.5 * expected, 1e-4);
}

TEST(Learning, TheNetworkInUseIsTheOneThatWasTrained) {
    Learner learner{tiny_model(), {}, false};
    for (int step = 1; step <= 5; ++step) {
        learner.accumulate(learner.backward(random_batch(tiny_model().architecture, 8)));
        learner.update(0.02, step);
    }
    const Model model = learner.model();
    Batch batch = random_batch(model.architecture, 1);
    std::vector<float> masks(batch.uniforms.size());
    Dropout{model}.draw(7, masks);
    std::mt19937_64 as_drawn{7};
    for (float& uniform : batch.uniforms) uniform = static_cast<float>(as_drawn() >> 40) * 0x1p-24F;

    Logits in_use;
    std::unique_ptr<Backend> { wrasse_torch_backend(model, false) } -> run(batch.input, masks, {&in_use, 1});
    const Logits trained = learner.predict(batch).at(0);
    EXPECT_THAT(in_use.yaw, Pointwise(FloatNear(1e-4), trained.yaw));
    EXPECT_THAT(in_use.pitch, Pointwise(FloatNear(1e-4), trained.pitch));
    EXPECT_GT(in_use.yaw[5], in_use.yaw[1] + 0.1);
    EXPECT_GT(in_use.pitch[1], in_use.pitch[5] + 0.1);
}

TEST(Learning, AnImagesGradientDoesNotDependOnItsPlaceInTheBatchAtAnyWidth) {
    for (const int width : {4, 5, 8, 12, 16, 20}) {
        const Model model = starting_model({.width = width, .size = cv::Size{45, 33}}, 0);
        const Batch batch = random_batch(model.architecture, 16);
        Batch turned = batch;
        for (auto* values : {&turned.input, &turned.uniforms}) {
            std::ranges::rotate(*values, values->begin() + std::ssize(*values) / 16);
        }
        const std::string shortcut = "layer2.0.downsample.0.weight";
        EXPECT_NEAR(first_gradient(model, {}, turned, shortcut) / first_gradient(model, {}, batch, shortcut), 1, 0.01);
    }
}

/// A GPU may round the factors of a convolution to 11 bits (TF32).
TEST(Cuda, GivesTheProcessorsGradientAndLogits) {
    if (!has_cuda()) GTEST_SKIP() << "needs a GPU, and a LibTorch that has CUDA";
    const Model model = starting_model({.width = 16, .size = cv::Size{96, 72}}, 0);
    const Batch batch = random_batch(model.architecture, 16);
    Learner on_processor{model, {}, false};
    Learner on_gpu{model, {}, true};
    for (Learner* learner : {&on_processor, &on_gpu}) {
        learner->accumulate(learner->backward(batch));
        learner->update(0.02, 1);
    }
    const auto gradient = [](const Learner& learner) { return learner.moments().at("adam.first_moment").values; };
    EXPECT_LT(cv::norm(gradient(on_gpu), gradient(on_processor), cv::NORM_L2 | cv::NORM_RELATIVE), 0.1);

    const Batch one = random_batch(model.architecture, 1);
    std::vector<float> masks(one.uniforms.size());
    Dropout{model}.draw(7, masks);
    const auto run = [&](bool cuda) {
        Logits logits;
        std::unique_ptr<Backend> { wrasse_torch_backend(model, cuda) } -> run(one.input, masks, {&logits, 1});
        return logits;
    };
    for (const auto head : {&Logits::yaw, &Logits::pitch}) {
        EXPECT_LT(cv::norm(run(true).*head, run(false).*head, cv::NORM_L2 | cv::NORM_RELATIVE), 0.01);
    }
}

/// ramps.pt is a TorchScript module with this method:
///
///     def forward(self, image):
///         ramp = torch.arange(7.0).unsqueeze(0)
///         return ramp * image[0, 0, 0, 1], ramp * image[0, 2, 1, 0]
TEST(TorchScript, SeesChannelsFirstAndItsFaultsAreExplained) {
    const fs::path file = testing::source_folder() / "tests/plugins/steering_train/ramps.pt";
    const auto run = [](const fs::path& path, int height) {
        std::vector<float> input(3 * 4 * height);
        std::iota(input.begin(), input.end(), 0.0F);
        std::array<Logits, 2> logits;
        std::unique_ptr<Backend> {
            wrasse_torchscript_backend(path.c_str(), 4, height, false)
        } -> run(input, {}, logits);
        return logits.back();
    };
    const Logits logits = run(file, 2);
    EXPECT_EQ(logits.yaw[6], 6 * 3);
    EXPECT_EQ(logits.pitch[2], 2 * 14);
    EXPECT_THAT([&] { run(file, 1); }, ThrowsMessage<std::runtime_error>(HasSubstr("cannot run the TorchScript")));

    const testing::TemporaryFolder folder;
    write_file(folder / "cut.pt", read_file(file).substr(0, 900));
    EXPECT_THAT([&] { run(folder / "cut.pt", 2); },
                ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("cannot load"), HasSubstr("cut.pt"))));
}

TEST(Pretrained, OurFeaturesArePyTorchs) {
    WRASSE_NEEDS_RESNET18();
    const fs::path weights = testing::resnet18_file();
    Model model = starting_model({.from = weights}, 0);
    const std::vector<float> input = random_batch(model.architecture, 1).input;

    const testing::TemporaryFolder folder;
    write_file(folder / "input", {reinterpret_cast<const char*>(input.data()), input.size() * sizeof(float)});
    const auto peer =
        testing::Program{{"/usr/bin/python3", testing::source_folder() / "tests/plugins/steering_train/features.py",
                          weights, folder / "input"}}
            .wait();
    ASSERT_EQ(peer.status, 0) << peer.err;
    std::istringstream printed{peer.out};
    const std::vector<float> theirs{std::istream_iterator<float>{printed}, {}};
    ASSERT_EQ(theirs.size(), 512);
    ASSERT_GT(std::ranges::max(theirs), 0.5);

    // The heads are made to pass on fourteen features at a time.
    std::vector<float> ours;
    const std::vector<float> no_dropout(mask_size(model.architecture), 1);
    while (ours.size() < theirs.size()) {
        for (std::size_t feature = ours.size(); const char* head : {"yaw.weight", "pitch.weight"}) {
            std::vector<float>& rows = model.tensors.at(head).values;
            std::ranges::fill(rows, 0.0F);
            for (int row = 0; row < class_count; ++row) rows[row * 512 + feature++ % 512] = 1;
        }
        Logits logits;
        std::unique_ptr<Backend> { wrasse_torch_backend(model, false) } -> run(input, no_dropout, {&logits, 1});
        ours.insert(ours.end(), logits.yaw.begin(), logits.yaw.end());
        ours.insert(ours.end(), logits.pitch.begin(), logits.pitch.end());
    }
    ours.resize(theirs.size());
    EXPECT_THAT(ours, Pointwise(FloatNear(1e-5), theirs));
}

}  // namespace
}  // namespace wrasse::steering
