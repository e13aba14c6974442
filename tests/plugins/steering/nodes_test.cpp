#include "model/dropout.hpp"
#include "random_model.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>
#include <wrasse/cdr.hpp>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/steering.hpp>

#include <future>
#include <numeric>

namespace wrasse::steering {
namespace {

Image message_of(const cv::Mat& pixels) {
    return as_image(std::vector<std::uint8_t>(pixels.datastart, pixels.dataend), pixels.size(), pixels.channels());
}

auto fails_with(const std::string& cause) {
    return ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(cause));
}

auto is_near(const std::array<float, steering_classes>& expected, float tolerance) {
    return ::testing::Pointwise(::testing::FloatNear(tolerance), expected);
}

struct SteeringCnn : ::testing::Test {
    testing::TemporaryFolder folder;
    std::string model = folder / "model.safetensors";
    Image image = message_of(random_image({80, 60}));

    SteeringCnn() { save_model(model, random_model({8, 64, 48})); }

    Steering steer(const std::string& backend, std::uint64_t seed, Time time) {
        Harness node{"steering.cnn", seed};
        return node.set("model", model).set("backend", backend).feed("image", image, time).last<Steering>("steering");
    }
};

TEST_F(SteeringCnn, GivesProbabilitiesAndUncertaintyForGreyOrColourOfAnySize) {
    Harness node{"steering.cnn"};
    node.set("model", model);
    for (const cv::Mat& pixels : {random_image({640, 480}), random_image({1, 1}), random_image({31, 900}, 1)}) {
        const auto steering = node.feed("image", message_of(pixels)).last<Steering>("steering");
        EXPECT_NEAR(std::reduce(steering.yaw.begin(), steering.yaw.end()), 1, 1e-5);
        EXPECT_NEAR(std::reduce(steering.pitch.begin(), steering.pitch.end()), 1, 1e-5);
        EXPECT_GT(steering.yaw_disagreement, 0);
        EXPECT_GT(steering.yaw_uncertainty, steering.yaw_disagreement);
        EXPECT_LE(steering.yaw_uncertainty, 1);
    }
    EXPECT_THAT([&] { node.feed("image", Image{.encoding = "bgr8"}); }, fails_with("no pixels"));
}

TEST_F(SteeringCnn, DrawsTheSameMasksOnEveryBackend) {
    const Steering expected = steer("libtorch", 1, 2s);
    for (const char* backend : {"auto", "onednn"}) {
        EXPECT_THAT(steer(backend, 1, 2s).yaw, is_near(expected.yaw, 2e-3F));
        EXPECT_THAT(steer(backend, 1, 2s).pitch, is_near(expected.pitch, 2e-3F));
    }
}

TEST_F(SteeringCnn, DrawsOtherMasksForAnotherSeedOrTime) {
    EXPECT_NE(steer("auto", 1, 1s).yaw, steer("auto", 2, 1s).yaw);
    EXPECT_NE(steer("auto", 1, 1s).yaw, steer("auto", 1, 2s).yaw);
}

TEST_F(SteeringCnn, WithoutDropoutAnswersAlikeAtAnyTime) {
    Harness node{"steering.cnn"};
    node.set("model", model).set("dropout", false).feed("image", image, 1s).feed("image", image, 2s);
    const auto sent = node.sent<Steering>("steering");
    EXPECT_EQ(sent[0].yaw, sent[1].yaw);
    EXPECT_EQ(sent[0].yaw_disagreement, 0);
}

TEST(SteeringDropout, ItsMeanIsThatOfItsDraws) {
    const Dropout dropout{random_model({4, 32, 32})};
    cv::Mat1f draws(20'000, static_cast<int>(dropout.size()));
    dropout.draw(1, {draws[0], draws.total()});
    cv::reduce(draws, draws, 0, cv::REDUCE_AVG);
    EXPECT_LT(cv::norm(draws, dropout.mean(), cv::NORM_INF), 0.01);
}

TEST_F(SteeringCnn, SendsTheSameBytesFromAnyThreadAndStartsNone) {
    const auto threads = [] { return std::distance(std::filesystem::directory_iterator{"/proc/self/task"}, {}); };
    image = message_of(random_image({64, 48}));
    for (const char* backend : {"auto", "onednn", "libtorch"}) {
        const auto expected = cdr::encode(steer(backend, 1, 2s));
        Harness node{"steering.cnn", 1};
        node.set("model", model).set("backend", backend).feed("image", image, 1s);
        auto started = std::async(std::launch::async, [&] {
            const auto before = threads();
            node.feed("image", image, 2s);
            return threads() - before;
        });
        EXPECT_LE(started.get(), 0) << backend;
        EXPECT_EQ(cdr::encode(node.last<Steering>("steering")), expected) << backend;
    }
}

TEST_F(SteeringCnn, RefusesAPrecisionThatItsBackendLacks) {
    for (const char* backend : {"libtorch", "onednn"}) {
        Harness node{"steering.cnn"};
        node.set("model", model).set("backend", backend).set("precision", "int16");
        EXPECT_THAT([&] { node.start(); }, fails_with("set the backend to auto"));
    }
}

TEST_F(SteeringCnn, MapsLibTorchOnlyToRunIt) {
    cv::imwrite(folder / "1.png", random_image({64, 48}));
    testing::write_file(folder / "graph.json", R"({"version": 1, "nodes": {
        "camera": {"type": "video.source", "params": {"uri": "."}},
        "cnn": {"type": "steering.cnn", "in": {"image": "camera.image"}, "params": {"model": "model.safetensors"}}}})");
    const auto maps_libtorch = [&](const std::string& command, const std::string& backend) {
        auto words = testing::wrasse_command({command, folder / "graph.json", "--set", "cnn.backend=" + backend});
        words.insert(words.begin(), {"env", "LD_DEBUG=files"});
        const testing::Exit exit = testing::Program{words}.wait();
        EXPECT_EQ(exit.status, 0);
        return exit.err.find("libtorch_cpu") != std::string::npos;
    };
    EXPECT_FALSE(maps_libtorch("check", "libtorch"));
    EXPECT_FALSE(maps_libtorch("run", "auto"));
    EXPECT_TRUE(maps_libtorch("run", "libtorch"));
}

/// The models are those of models/export.py.
struct SteeringExternal : ::testing::Test {
    static Steering steer(const std::filesystem::path& model, const std::string& gives = "logits", int width = 4) {
        cv::Mat pixels(6, 8, CV_8UC3, cv::Scalar{0, 0, 0});
        pixels.colRange(0, 4) = cv::Scalar{0, 51, 255};
        Harness node{"steering.external"};
        node.set("model", (testing::source_folder() / "tests/plugins/steering/models" / model).string());
        node.set("width", width).set("height", 2).set("gives", gives);
        node.set("mean", std::vector{0.0, 0.1, 0.0}).set("std", std::vector{0.5, 1.0, 1.0});
        return node.feed("image", message_of(pixels)).last<Steering>("steering");
    }

    static std::array<float, steering_classes> normalised_exponential(std::array<float, steering_classes> scores) {
        for (float& score : scores) score = std::exp(score);
        const float sum = std::reduce(scores.begin(), scores.end());
        for (float& score : scores) score /= sum;
        return scores;
    }
};

TEST_F(SteeringExternal, GivesAModelPlanesOfNormalisedRedGreenAndBlue) {
    for (const auto& [model, gives] : std::map<std::string, std::string>{{"joined.onnx", "logits"},
                                                                         {"joined.pt", "logits"},
                                                                         {"apart.onnx", "probabilities"},
                                                                         {"apart.pt", "probabilities"}}) {
        const Steering steering = steer(model, gives);
        EXPECT_THAT(steering.yaw, is_near(normalised_exponential({2, 2, 0, 0, 2, 2, 0}), 1e-5F)) << model;
        EXPECT_THAT(steering.pitch, is_near(normalised_exponential({0, 0.1F, 0.1F, -0.1F, -0.1F, 0.1F, 0.1F}), 1e-5F))
            << model;
        EXPECT_EQ(steering.yaw_disagreement, 0);
    }
}

TEST_F(SteeringExternal, NamesAModelThatItCannotRun) {
    const testing::TemporaryFolder folder;
    for (const std::string name : {"joined.onnx", "joined.pt"}) {
        EXPECT_THAT([&] { steer(name, "logits", 5); }, fails_with(name));
        EXPECT_THAT([&] { steer(name, "probabilities"); }, fails_with("negative probability"));
        EXPECT_THAT([&] { steer(folder / name); }, fails_with(name));
        testing::write_file(folder / name, "not a model");
        EXPECT_THAT([&] { steer(folder / name); }, fails_with(name));
    }
    EXPECT_THAT([] { steer("model.safetensors"); }, fails_with("needs steering.cnn"));
}

}  // namespace
}  // namespace wrasse::steering
