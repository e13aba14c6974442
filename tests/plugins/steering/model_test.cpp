#include "model/predictor.hpp"
#include "random_model.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace wrasse::steering {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using ::testing::ThrowsMessage;

TEST(SteeringArchitecture, IsResNet18AtFullWidth) {
    std::int64_t parameters = 0;
    for (const auto& [name, shape] : tensor_shapes({})) {
        const bool in_torchvision = name.starts_with("layer") || name.starts_with("conv1") || name.starts_with("bn1");
        if (in_torchvision && (name.ends_with("weight") || name.ends_with("bias"))) {
            parameters += std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
        }
    }
    EXPECT_EQ(parameters, 11'689'512 - 513'000);  // Less its head for ImageNet
    EXPECT_EQ(layers({}).back().out.width, 7);
    EXPECT_EQ(mask_size({}), 4800);
}

struct ModelFile : ::testing::Test {
    testing::TemporaryFolder folder;
    std::filesystem::path file = folder / "model.safetensors";
    Model model = random_model({4, 40, 32});

    void expect_refusal(const std::string& cause) {
        EXPECT_THAT([&] { load_model(file); },
                    ThrowsMessage<std::runtime_error>(AllOf(HasSubstr(file.string()), HasSubstr(cause))));
    }
    void expect_refusal(const std::string& cause, const std::function<void(Safetensors&)>& spoil) {
        save_model(file, model);
        Safetensors contents = read_safetensors(file);
        spoil(contents);
        write_safetensors(file, contents);
        expect_refusal(cause);
    }
};

TEST_F(ModelFile, GivesBackAllThatWasSaved) {
    model.normalisation = {{0.1F, 1.0F / 3, 0.7F}, {0.2F, 1, 3}};
    model.notes["labels"] = "made by the \"simulator\"";
    save_model(file, model);
    const Model loaded = load_model(file);
    EXPECT_EQ(loaded.architecture, model.architecture);
    EXPECT_EQ(loaded.normalisation, model.normalisation);
    EXPECT_EQ(loaded.notes, model.notes);
    EXPECT_TRUE(loaded.tensors == model.tensors);
}

TEST_F(ModelFile, IsHalvedByFp16WhichKeepsWhatWouldOverflowIt) {
    model = random_model({16, 32, 32});
    model.tensors["yaw.weight"].values[0] = 1e6F;
    save_model(file, model, Storage::fp16);
    EXPECT_LT(std::filesystem::file_size(file), 1'500'000U);
    const Model loaded = load_model(file);
    EXPECT_THAT(loaded.values("conv1.weight"), Pointwise(FloatNear(2e-4), model.values("conv1.weight")));
    EXPECT_EQ(loaded.values("yaw.weight"), model.values("yaw.weight"));
}

TEST_F(ModelFile, IsRefusedWhereverItIsCutOff) {
    save_model(file, model);
    const std::string whole = testing::read_file(file);
    for (std::size_t lost = 1; lost < whole.size() - 8; lost += 1 + std::min<std::size_t>(lost, 7000)) {
        testing::write_file(file, whole.substr(0, whole.size() - lost));
        expect_refusal("cut off");
    }
}

TEST_F(ModelFile, IsLoadedOrRefusedByNameWhateverByteOfItsHeaderChanges) {
    save_model(file, model);
    const std::string whole = testing::read_file(file);
    cv::RNG random{1};
    int refused = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::string bytes = whole;
        bytes[random.uniform(0, trial < 20 ? 8 : 10'000)] = "9-\"e,\0\xff"[trial % 7];
        testing::write_file(file, bytes);
        try {
            load_model(file);
        } catch (const std::runtime_error& error) {
            EXPECT_THAT(error.what(), HasSubstr(file.string()));
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST_F(ModelFile, IsRefusedWithTheCauseWhenItIsSomethingElse) {
    expect_refusal("No such file");
    for (const char* bytes : {"", "PK\3\4 a zip archive, as PyTorch writes"}) {
        testing::write_file(file, bytes);
        expect_refusal("not a safetensors file");
    }
    for (const std::string header : {R"({"t": {"dtype": "F32", "shape": [0], "data_offsets": [0, 1e30]}})",
                                     R"({"t": {"dtype": "F32", "shape": [0.5], "data_offsets": [0, 0]}})"}) {
        testing::write_file(file, static_cast<char>(header.size()) + std::string(7, '\0') + header);
        expect_refusal("no whole number");
    }
    expect_refusal("not a steering model", [](Safetensors& it) { it.metadata = {{"format", "pt"}}; });
    expect_refusal("version 2", [](Safetensors& it) { it.metadata["format_version"] = "2"; });
    expect_refusal("'resnet50'", [](Safetensors& it) { it.metadata["architecture"] = "resnet50"; });
    expect_refusal("is [4], not [8]", [](Safetensors& it) { it.metadata["width"] = "8"; });
    expect_refusal("32 to 1024", [](Safetensors& it) { it.metadata["input_width"] = "100000"; });
    expect_refusal("'1 2' for 'mean'", [](Safetensors& it) { it.metadata["mean"] = "1 2"; });
    expect_refusal("above zero", [](Safetensors& it) { it.metadata["std"] = "1 0 1"; });
    expect_refusal("lacks the tensor 'yaw.bias'", [](Safetensors& it) { it.tensors.erase("yaw.bias"); });
    expect_refusal("not finite", [](Safetensors& it) { it.tensors["conv1.weight"].values[5] = NAN; });
    expect_refusal("negative variance", [](Safetensors& it) { it.tensors["bn1.running_var"].values[0] = -1; });
}

TEST_F(ModelFile, IsNotReplacedByOneThatWouldBeRefused) {
    save_model(file, model);
    model.tensors["yaw.bias"].values[0] = INFINITY;
    EXPECT_THROW(save_model(file, model), std::runtime_error);
    EXPECT_NO_THROW(load_model(file));
}

TEST(SteeringPreparation, GivesRedFirstAndRepeatsGrey) {
    const Normalisation normalisation{{0, 0.2F, 0}, {1, 1, 0.5F}};
    std::array<float, 3> input{};
    normalise(cv::Mat(1, 1, CV_8UC3, cv::Scalar{255, 51, 0}), normalisation, input);
    EXPECT_THAT(input, ElementsAre(0, 0, 2));
    normalise(cv::Mat(1, 1, CV_8UC1, cv::Scalar{255}), normalisation, input);
    EXPECT_THAT(input, ElementsAre(1, 0.8F, 2));
}

TEST(SteeringDropout, FollowsTheConcreteDistribution) {
    Model model = random_model({});
    const double rate = 0.2;
    for (const Layer& layer : layers({})) model.tensors[dropout_logit(layer)].values = {std::log(0.25F)};
    std::vector<float> masks(std::size_t{20} * mask_size({}));
    Dropout{model}.draw(7, masks);
    for (const double z : {0.01, 0.1, 0.5, 0.9}) {
        const double expected = 1 / (1 + std::pow(z / (1 - z), dropout_temperature) * (1 - rate) / rate);
        const auto beyond = std::ranges::count_if(masks, [&](float mask) { return 1 - mask * (1 - rate) > z; });
        EXPECT_NEAR(static_cast<double>(beyond) / masks.size(), expected, 0.005) << z;
    }
}

/// Each sample is sure of another yaw, and none has any idea of the pitch.
struct Quarrelsome final : Backend {
    void run(std::span<const float> /*input*/, std::span<const float> /*masks*/, std::span<Logits> logits) override {
        for (std::size_t k = 0; k < logits.size(); ++k) logits[k].yaw[k] = 1000;
    }
};

TEST(SteeringPredictor, TellsDisagreementFromIgnorance) {
    Predictor predictor{{8, 8}, {}, std::make_unique<Quarrelsome>(), 2};
    const auto [yaw, pitch] = predictor.predict(random_image({8, 8}), 0);
    EXPECT_THAT(yaw.probabilities, ElementsAre(0.5, 0.5, 0, 0, 0, 0, 0));
    EXPECT_NEAR(yaw.entropy, std::log(2), 1e-6);
    EXPECT_NEAR(yaw.mutual_information, std::log(2), 1e-6);
    EXPECT_NEAR(pitch.entropy, std::log(7), 1e-6);
    EXPECT_NEAR(pitch.mutual_information, 0, 1e-6);
}

}  // namespace
}  // namespace wrasse::steering
