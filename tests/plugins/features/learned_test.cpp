#include "patch_learner.hpp"
#include "support/pretrained.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/topics.hpp>

#include <set>

namespace wrasse::features {
namespace {

auto fails_for(const std::string& cause) {
    return ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(cause));
}

struct LearnedWords : ::testing::Test {
    testing::TemporaryFolder folder;
    /// A narrow ResNet-18 that needs no download.
    std::string weights = testing::source_folder() / "graphs/models/reef-sim.safetensors";
    std::string vocabulary = folder / "vocabulary";

    /// Plain on the left, and rough on the right.
    static cv::Mat halves(cv::Size size, int channels = 3) {
        cv::Mat image(size, CV_8UC(channels), cv::Scalar::all(120));
        cv::RNG{1}.fill(image.colRange(size.width / 2, size.width), cv::RNG::UNIFORM, 0, 256);
        return image;
    }
    static Image message(const cv::Mat& pixels) {
        return as_image(std::vector<std::uint8_t>(pixels.datastart, pixels.dataend), pixels.size(), pixels.channels());
    }
    void learn(int words) const {
        PatchLearner learner{PatchDescriber{weights}, 0};
        learner.add(halves({640, 480}));
        learner.learn(words).save(vocabulary);
    }
};

TEST_F(LearnedWords, WithTwoWordsKMeansPartsTwoKindsOfGround) {
    learn(2);
    Harness node{"features.learned"};
    node.set("model", weights).set("vocabulary", vocabulary).set("nearest", 1);
    const auto words = node.feed("image", message(halves({640, 480}))).last<Words>("words");
    const auto topics = Harness{"features.as_topics"}.feed("words", words).last<Topics>("topics");
    ASSERT_EQ(topics.labels.size(), 1200U);
    for (std::size_t i = 0; i < topics.labels.size(); ++i) {
        if (std::abs(words.x[i] - 320) < 48) continue;
        ASSERT_EQ(topics.labels[i] == topics.labels[0], words.x[i] < 320) << words.x[i] << ", " << words.y[i];
    }
    EXPECT_NEAR(topics.distribution[0], 0.5, 0.06);
}

TEST_F(LearnedWords, GiveEachPatchDifferentWordsInImagesOfAnyShape) {
    learn(8);
    Harness node{"features.learned"};
    node.set("model", weights).set("vocabulary", vocabulary);
    for (const cv::Mat& image : {halves({1920, 1080}), halves({2, 1}, 1), halves({2, 3000}), halves({3000, 1})}) {
        const auto words = node.feed("image", message(image)).last<Words>("words");
        ASSERT_EQ(words.ids.size(), 3 * words.width * words.height / 256);
        EXPECT_EQ(std::set(words.ids.begin(), words.ids.begin() + 3).size(), 3U);
        EXPECT_LT(std::ranges::max(words.ids), words.vocabulary_size);
        EXPECT_EQ(std::ranges::max(words.x), words.width - 8);
        EXPECT_EQ(std::ranges::max(words.y), words.height - 8);
    }
}

TEST_F(LearnedWords, RefuseFilesOfOtherKindsAndVocabulariesOfOtherWeights) {
    learn(8);
    const auto start = [](const std::string& model, const std::string& words) {
        return [=] { Harness{"features.learned"}.set("model", model).set("vocabulary", words).start(); };
    };
    EXPECT_THAT(start(vocabulary, ""), fails_for("It must be a ResNet-18"));
    EXPECT_THAT(start(weights, weights), fails_for("not a vocabulary"));
    EXPECT_THAT(start(weights, ""), fails_for("built-in vocabulary is for timm"));
    resnet::Safetensors other = resnet::read_safetensors(weights);
    other.tensors["conv1.weight"].values[0] += 1;
    write_safetensors(folder / "other", other);
    EXPECT_THAT(start(folder / "other", vocabulary), fails_for("other weights"));
}

TEST_F(LearnedWords, FollowTheClassesOfRealReefsBetterThanOrbAndColour) {
    WRASSE_NEEDS_DATA();
    WRASSE_NEEDS_RESNET18();
    const auto score = [&](const std::string& out, std::vector<std::string> options) {
        const std::string coral = absolute(testing::data_folder() / "coral");
        options.insert(options.begin(), {"run", "score-topics", "--set", "camera.uri=" + coral + "/images", "--set",
                                         "masks.uri=" + coral + "/masks", "--set", "topics.count=6", "--set",
                                         "score.ignore=[8,255]", "--out", folder / out});
        const testing::Exit exit = testing::run_wrasse(options);
        EXPECT_EQ(exit.status, 0) << exit.err;
        const std::string metrics = testing::read_file(folder / out / "metrics.json");
        return std::stod(metrics.substr(metrics.find("\"score.nmi\":") + 12));
    };
    const std::string model = "words.model=" + testing::resnet18_file().string();
    const double learned = score("learned", {"--swap", "words=features.learned", "--set", model});
    EXPECT_GT(learned, 0.03);
    EXPECT_GT(learned, score("orb", {"--set", "words.orb=1000", "--set", "words.texture=false"}));
}

}  // namespace
}  // namespace wrasse::features
