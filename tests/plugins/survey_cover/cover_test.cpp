#include "common/resnet/matrix.hpp"
#include "cover/classifier.hpp"
#include "support/pretrained.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <wrasse/harness.hpp>
#include <wrasse/messages/cover.hpp>
#include <wrasse/messages/opencv.hpp>

namespace wrasse::survey {
namespace {

using ::testing::HasSubstr;

auto throws_about(const std::string& cause) { return ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)); }

Image sendable(const cv::Mat& pixels) {
    return as_image(std::vector<std::uint8_t>(pixels.datastart, pixels.dataend), pixels.size(), pixels.channels());
}

std::string shipped(const std::string& model) { return testing::source_folder() / "graphs/models" / model; }

/// Smooth sand, with a rough brown patch at `colony`.
cv::Mat3b seabed(cv::Size size, cv::Rect colony) {
    cv::Mat3b image(size);
    cv::RNG random(colony.x + 1);
    random.fill(image, cv::RNG::NORMAL, cv::Scalar{170, 180, 120}, cv::Scalar::all(4));
    random.fill(image(colony), cv::RNG::NORMAL, cv::Scalar{70, 110, 100}, cv::Scalar::all(25));
    return image;
}

struct CoralCover : ::testing::Test {
    testing::TemporaryFolder folder;

    void label(int count) const {
        for (const char* part : {"images", "masks"}) create_directory(folder / part);
        for (int i = 0; i < count; ++i) {
            const cv::Rect colony{10 + 20 * i, 16 * i, 30 + 16 * i, 60};
            cv::Mat1b mask(240, 320, std::uint8_t{0});
            mask({colony.tl() * 2, colony.size() * 2}) = 3;
            cv::imwrite(folder / cv::format("images/%d<b>.png", i), seabed({160, 120}, colony));
            cv::imwrite(folder / cv::format("masks/%d<b>.png", i), mask);
        }
    }

    testing::Exit train(const std::string& out, std::vector<std::string> options) const {
        options.insert(options.begin(), {"train-cover", "--images", "images", "--masks", "masks", "--out", out});
        return testing::run_wrasse(options, folder.path());
    }

    double metric(const std::string& out, const std::string& name) const {
        return nlohmann::json::parse(testing::read_file(folder / out / "metrics.json")).at(name);
    }
};

TEST_F(CoralCover, IsLearnedFromMasksAndDrawnInRed) {
    label(4);
    cv::imwrite(folder / "images/unlabelled.png", seabed({16, 12}, {0, 0, 1, 1}));
    const testing::Exit exit = train("out", {"--coral", "3", "--folds", "2"});
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_THAT(exit.err, HasSubstr("no mask: images/unlabelled.png"));
    EXPECT_GT(metric("out", "balanced_accuracy"), 0.95);
    EXPECT_THAT(testing::read_file(folder / "out/report.html"),
                AllOf(HasSubstr("images/0&"), Not(HasSubstr("0<b>.png"))));
    EXPECT_EQ(train("out", {"--coral", "3"}).status, 2);

    Harness node{"survey.cover"};
    node.set("model", (folder / "out/model.safetensors").string());
    const cv::Mat3b scene = seabed({160, 120}, {80, 60, 80, 60});
    EXPECT_NEAR(node.feed("image", sendable(scene)).last<Cover>("cover").coral, 0.25, 0.02);
    const auto overlay = node.last<Image>("overlay");
    EXPECT_EQ(as_mat(overlay).at<cv::Vec3b>(30, 40), scene(30, 40));
    EXPECT_GT(as_mat(overlay).at<cv::Vec3b>(90, 120)[2], scene(90, 120)[2] + 30);

    node.clear().feed("image", sendable(cv::Mat3b(120, 160, cv::Vec3b::all(90))));
    EXPECT_TRUE(node.sent<Cover>("cover").empty());
    EXPECT_THAT(node.warnings(), ::testing::ElementsAre(HasSubstr("grey")));
    for (const cv::Size size : {cv::Size{1, 1}, {3, 2000}, {2000, 3}}) {
        EXPECT_FALSE(node.clear().feed("image", sendable(seabed(size, {0, 0, 1, 1}))).sent<Cover>("cover").empty());
    }
}

TEST_F(CoralCover, ItsClassifierHoldsItsBackboneAndRepeatsByteForByte) {
    label(2);
    for (const char* out : {"first", "second"}) {
        ASSERT_EQ(train(out, {"--coral", "3", "--folds", "0", "--from", shipped("reef-sim.safetensors")}).status, 0);
    }
    EXPECT_TRUE(testing::read_file(folder / "first/model.safetensors") ==
                testing::read_file(folder / "second/model.safetensors"));
    Classifier classify = Classifier::load(folder / "first/model.safetensors");
    ASSERT_TRUE(classify.describe.backbone);
    EXPECT_NEAR(cv::mean(classify(seabed({160, 120}, {40, 30, 80, 60})) >= 128)[0] / 255, 0.25, 0.05);
}

TEST_F(CoralCover, AMaskOfAnotherShapeIsRefusedByName) {
    label(2);
    cv::imwrite(folder / "masks/1<b>.png", cv::Mat1b(160, 120, 3));
    const testing::Exit exit = testing::run_wrasse(
        {"train", "cover", "--images", "images", "--masks", "masks", "--coral", "3", "--out", "out"}, folder.path());
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.err, HasSubstr("'masks/1<b>.png' is 120x160"));
    EXPECT_FALSE(exists(folder / "out"));
}

TEST_F(CoralCover, RefusesTheWrongModelAndSendsNothingWithNone) {
    const auto start = [](const std::string& model) { Harness{"survey.cover"}.set("model", model).start(); };
    EXPECT_THAT([&] { start(shipped("coral-sim.safetensors")); }, throws_about("only the simulator"));
    EXPECT_THAT([&] { start(shipped("reef-sim.safetensors")); }, throws_about("not a classifier of coral"));
    const auto spoilt = [&](const auto& spoil) {
        resnet::Safetensors file = resnet::read_safetensors(shipped("coral-sim.safetensors"));
        spoil(file);
        write_safetensors(folder / "model", file);
        return [&] { start(folder / "model"); };
    };
    EXPECT_THAT(spoilt([](auto& it) { it.metadata["format_version"] = "2"; }), throws_about("version 2"));
    EXPECT_THAT(spoilt([](auto& it) { it.metadata["hidden_units"] = "9"; }), throws_about("head.hidden"));
    EXPECT_THAT(spoilt([](auto& it) { it.tensors["head.gain"].values[0] = NAN; }), throws_about("not finite"));

    Harness idle{"survey.cover"};
    EXPECT_TRUE(idle.feed("image", sendable(seabed({16, 12}, {0, 0, 1, 1}))).sent<Cover>("cover").empty());
}

TEST_F(CoralCover, TheSimulatorsClassifierHoldsOnAReefThatItNeverSaw) {
    ASSERT_EQ(
        testing::run_wrasse({"run", "examples-sim", "--seed", "77", "--for", "45s", "--out", folder / "run"}).status,
        0);
    Harness node{"survey.cover"};
    node.set("model", shipped("coral-sim.safetensors")).set("simulated", true);
    std::vector<double> errors;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator{folder / "run/images"}) {
        const cv::Mat classes =
            cv::imread(folder / "run/masks" / (file.stem().string() + ".pgm"), cv::IMREAD_GRAYSCALE);
        const double truth = cv::mean((classes >= 4) & (classes <= 9))[0] / 255;
        errors.push_back(std::abs(node.feed("image", sendable(cv::imread(file))).last<Cover>("cover").coral - truth));
    }
    ASSERT_GE(errors.size(), 10U);
    EXPECT_LT(cv::mean(errors)[0], 0.05);
}

TEST_F(CoralCover, BeatsChanceOnRealPhotosThatItNeverSaw) {
    WRASSE_NEEDS_DATA();
    WRASSE_NEEDS_RESNET18();
    for (const char* part : {"images", "masks"}) {
        create_directory(folder / part);
        for (const std::filesystem::path& file :
             std::filesystem::directory_iterator{testing::data_folder() / "coral" / part}) {
            if (file.stem().string().ends_with("01")) create_symlink(absolute(file), folder / part / file.filename());
        }
    }
    const testing::Exit exit =
        train("out", {"--coral", "0-5,7", "--ignore", "8,255", "--folds", "3", "--from", testing::resnet18_file()});
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_GT(metric("out", "balanced_accuracy"), 0.58) << "on one tile of each photo";
}

TEST(MatrixProduct, IsOpenCvsAtAnySize) {
    cv::RNG random{1};
    for (int trial = 0; trial < 50; ++trial) {
        cv::Mat1f left(random.uniform(1, 40), random.uniform(1, 40)), right(left.cols, random.uniform(1, 40));
        for (const cv::Mat1f& each : {left, right}) random.fill(each, cv::RNG::NORMAL, 0, 1);
        EXPECT_LT(cv::norm(resnet::matrix_product(left, right), left * right, cv::NORM_INF), 1e-4);
    }
}

}  // namespace
}  // namespace wrasse::survey
