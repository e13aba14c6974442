#include "support/files.hpp"
#include "vocabulary.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/words.hpp>

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <map>

namespace wrasse::features {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Words words_of(Harness& node, const cv::Mat& pixels) {
    Image image =
        as_image(Array<std::uint8_t>{std::span{pixels.datastart, pixels.datalimit}}, pixels.size(), pixels.channels());
    image.step = pixels.step;
    return node.feed("image", image).last<Words>("words");
}

Words words_of(const cv::Mat& pixels) {
    Harness node{"features.words"};
    return words_of(node, pixels);
}

/// Blotches about `grain` pixels wide, with levels up to `contrast` either side of 100.
cv::Mat ground(cv::Size size, int grain, int contrast, int channels = 1, int seed = 1) {
    cv::Mat pixels(size / grain + cv::Size{1, 1}, CV_8UC(channels));
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, 100 - contrast, 101 + contrast);
    cv::resize(pixels, pixels, size, 0, 0, cv::INTER_LINEAR);
    return pixels;
}

/// The share of their words that two images have in common.
double overlap(const Words& a, const Words& b) {
    std::map<int, int> unmatched;
    for (const int id : a.ids) ++unmatched[id];
    const double matched = std::ranges::count_if(b.ids, [&](int id) { return unmatched[id]-- > 0; });
    return matched / std::max(a.ids.size(), b.ids.size());
}

TEST(Words, LieInsideTheImageAndTheVocabularyAsItsSizeAndChannelsChange) {
    Harness node{"features.words"};
    node.set("orb", 200);
    const Words first = words_of(node, ground({640, 480}, 4, 60));
    for (const cv::Size size : {cv::Size{1, 1}, {7, 5}, {160, 120}, {577, 383}, {3840, 2160}, {9000, 2}, {1, 700}}) {
        for (const int channels : {1, 3}) {
            SCOPED_TRACE(size);
            const Words words = words_of(node, ground(size, 4, 60, channels));
            ASSERT_GE(words.ids.size(), 256);
            EXPECT_LE(words.ids.size(), 3000);
            EXPECT_THAT((std::array{words.x.size(), words.y.size(), words.size.size()}),
                        ::testing::Each(words.ids.size()));
            EXPECT_LT(std::ranges::max(words.ids), words.vocabulary_size);
            EXPECT_EQ(words.vocabulary, first.vocabulary);
            EXPECT_TRUE(std::ranges::all_of(words.x, [&](float x) { return x >= 0 && x < words.width; }));
            EXPECT_TRUE(std::ranges::all_of(words.y, [&](float y) { return y >= 0 && y < words.height; }));
        }
    }
    EXPECT_EQ(cdr::encode(words_of(node, ground({640, 480}, 4, 60))), cdr::encode(first));
}

TEST(Words, AnEmptyImageHasNone) {
    Harness node{"features.words"};
    const auto words = node.feed("image", Image{.encoding = "bgr8"}).last<Words>("words");
    EXPECT_TRUE(words.ids.empty());
    EXPECT_GT(words.vocabulary_size, 0);
}

TEST(Words, DoNotDependOnPaddingBetweenRows) {
    const cv::Mat padded = ground({330, 240}, 4, 60, 3).colRange(0, 320);
    EXPECT_EQ(cdr::encode(words_of(padded)), cdr::encode(words_of(padded.clone())));
}

TEST(Words, AreTheSameForGreyInOneChannelOrThree) {
    const cv::Mat grey = ground({640, 480}, 4, 60);
    cv::Mat bgr;
    cv::cvtColor(grey, bgr, cv::COLOR_GRAY2BGR);
    EXPECT_EQ(cdr::encode(words_of(bgr)), cdr::encode(words_of(grey)));
}

TEST(Words, TellRoughFromSmoothAndFineFromCoarse) {
    const Words rough = words_of(ground({640, 480}, 4, 60));
    EXPECT_GT(overlap(rough, words_of(ground({640, 480}, 4, 60, 1, 2))), 0.8);
    EXPECT_LT(overlap(rough, words_of(ground({640, 480}, 4, 10))), 0.1);
    EXPECT_LT(overlap(rough, words_of(ground({640, 480}, 32, 60))), 0.1);
}

TEST(Words, HardlyChangeWithExposureOrResolution) {
    const cv::Mat scene = ground({640, 480}, 8, 30, 3);
    cv::Mat large;
    cv::resize(scene, large, {}, 3, 3, cv::INTER_CUBIC);
    EXPECT_GT(overlap(words_of(scene), words_of(scene * 1.5)), 0.8);
    EXPECT_GT(overlap(words_of(scene), words_of(large)), 0.8);
}

TEST(Words, OfColourMarkWhereTheColourIs) {
    cv::Mat scene(480, 640, CV_8UC3, cv::Scalar{150, 160, 110});
    Harness node{"features.words"};
    const Words plain = words_of(node.set("texture", false), scene);
    const cv::Rect object{320, 96, 64, 48};
    scene(object) = cv::Scalar{60, 100, 190};
    const Words words = words_of(node, scene);
    ASSERT_EQ(words.ids.size(), 40 * 30);
    for (std::size_t i = 0; i < words.ids.size(); ++i) {
        EXPECT_EQ(words.ids[i] != plain.ids[i], object.contains(cv::Point2f{words.x[i], words.y[i]}));
    }
}

TEST(Words, OfOrbComeFromTheGivenVocabularyWhichChangesTheFingerprint) {
    const wrasse::testing::TemporaryFolder folder;
    const auto words_with = [&](std::uint8_t byte) {
        Vocabulary{{Descriptor{}, Descriptor{byte}}}.save(folder / "two");
        Harness node{"features.words"};
        node.set("texture", false).set("colour", false).set("orb", 300).set("vocabulary", (folder / "two").string());
        return words_of(node, ground({640, 480}, 4, 90));
    };
    EXPECT_EQ(words_with(1).vocabulary_size, 2);
    EXPECT_EQ(words_with(1).ids.size(), 300);
    EXPECT_NE(words_with(1).vocabulary, words_with(2).vocabulary);
}

TEST(Words, RefuseSettingsThatCannotWork) {
    const auto fails_with = [](const char* text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); };
    EXPECT_THAT([] { Harness{"features.words"}.set("texture", false).set("colour", false).start(); },
                fails_with("every kind of word is off"));
    EXPECT_THAT([] { Harness{"features.words"}.set("vocabulary", "reef.words").start(); }, fails_with("orb is 0"));
    EXPECT_THAT([] { Harness{"features.words"}.set("orb", 10).set("vocabulary", "absent.words").start(); },
                fails_with("absent.words"));

    const wrasse::testing::TemporaryFolder folder;
    Vocabulary{std::vector<Descriptor>(Vocabulary::max_size)}.save(folder / "full");
    EXPECT_THAT([&] { Harness{"features.words"}.set("orb", 10).set("vocabulary", (folder / "full").string()).start(); },
                fails_with("too many words"));
}

}  // namespace
}  // namespace wrasse::features
