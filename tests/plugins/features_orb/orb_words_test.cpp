#include "fast_corners.hpp"
#include "scenes.hpp"
#include "stock_orb.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>
#include <set>

namespace wrasse::features {
namespace {

using testing::rubble;

/// Runs `test` with each instruction set that this processor has.
void on_every_target(const std::function<void()>& test) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        test();
    }
    hwy::SetSupportedTargetsForTest(0);
}

/// Each has its own share of ones, from none to all, among its first `bits` bits. Few bits make many ties.
std::vector<Descriptor> random_descriptors(std::size_t count, std::size_t bits, std::mt19937& random) {
    std::vector<Descriptor> descriptors(count);
    for (Descriptor& descriptor : descriptors) {
        const auto eighths = random() % 9;
        for (std::size_t bit = 0; bit < bits; ++bit) descriptor[bit / 8] |= (random() % 8 < eighths) << bit % 8;
    }
    return descriptors;
}

auto fields(const std::vector<cv::KeyPoint>& corners, float cv::KeyPoint::* field) {
    std::vector<std::array<float, 4>> values;
    values.reserve(corners.size());
    for (const cv::KeyPoint& corner : corners) values.push_back({corner.pt.x, corner.pt.y, corner.size, corner.*field});
    return values;
}

TEST(WordIndex, AgreesWithBruteForceTiesIncluded) {
    std::mt19937 random(1);
    for (const std::size_t size : {1, 2, 63, 64, 65, 511, 512, 513, 5000}) {
        for (const std::size_t bits : {6, 20, 256}) {
            const Vocabulary vocabulary(random_descriptors(size, bits, random));
            const auto descriptors = random_descriptors(60, 256, random);
            const auto expected = testing::stock_nearest(descriptors, vocabulary);
            const WordIndex index(vocabulary);
            on_every_target([&] { EXPECT_EQ(index.nearest(descriptors), expected) << size << " words of " << bits; });
        }
    }
}

TEST(WordIndex, ReachesTheGreatestDistanceAndTheLastId) {
    Descriptor ones;
    ones.fill(0xff);
    std::vector<Descriptor> words(Vocabulary::max_size);
    EXPECT_EQ(WordIndex(Vocabulary(words)).nearest({&ones, 1}).at(0), 0);
    words.back()[31] = 0x80;
    EXPECT_EQ(WordIndex(Vocabulary(words)).nearest({&ones, 1}).at(0), 65'535);
}

TEST(FastCorners, AreOpenCvsAtEveryWidth) {
    for (int width = 63; width < 200; width += 3) {
        cv::Mat noise(90, width, CV_8U);
        cv::RNG(width).fill(noise, cv::RNG::NORMAL, 128, width);  // the wider ones saturate
        std::vector<cv::KeyPoint> expected;
        cv::FAST(noise, expected, 20);
        cv::KeyPointsFilter::runByImageBorder(expected, noise.size(), corner_margin);
        on_every_target([&] {
            EXPECT_EQ(fields(fast_corners(noise), &cv::KeyPoint::response), fields(expected, &cv::KeyPoint::response));
        });
    }
}

TEST(OrbExtractor, FindsOpenCvsFeaturesAtAnySizeAndCount) {
    cv::RNG random(1);
    const cv::Mat whole = rubble({700, 500}, 1);
    for (const int count : {0, 1, 30, 500, 1000, 10'000}) {
        OrbExtractor extract(count);
        for (int trial = 0; trial < 8; ++trial) {
            const cv::Mat part = whole(cv::Rect(trial, trial, random.uniform(60, 690), random.uniform(60, 490)));
            const OrbFeatures found = extract(part);
            const OrbFeatures expected = testing::stock_features(part.clone(), count);
            SCOPED_TRACE(::testing::Message() << count << " features in " << part.size());
            EXPECT_EQ(fields(found.corners, &cv::KeyPoint::angle), fields(expected.corners, &cv::KeyPoint::angle));
            EXPECT_EQ(found.descriptors, expected.descriptors);
        }
    }
}

TEST(OrbWords, AreThoseOfOpenCvOnRealFootageAndSpreadOverTheBuiltInVocabulary) {
    WRASSE_NEEDS_DATA();
    const Vocabulary vocabulary = Vocabulary::builtin();
    OrbWords orb_words(vocabulary, 1000);
    for (const auto& [name, frames] : testing::scenes(testing::all_footage, 4, 10)) {
        std::size_t total = 0;
        std::set<std::uint16_t> used;
        for (const cv::Mat& frame : frames) {
            const cv::Mat grey = testing::grey_of(frame);
            const std::vector<OrbWord> words = orb_words(grey);
            EXPECT_TRUE(words == testing::stock_words(grey, vocabulary, 1000)) << name;
            total += words.size();
            for (const OrbWord& word : words) used.insert(word.id);
        }
        EXPECT_GT(total, 1000) << name;
        EXPECT_GT(used.size(), total / 4) << name;
    }
}

TEST(OrbWords, TinyAndBlankImagesHaveNone) {
    OrbWords orb_words(Vocabulary::builtin(), 1000);
    EXPECT_TRUE(orb_words(cv::Mat()).empty());
    for (const cv::Size size : {cv::Size(1, 1), {1, 500}, {500, 1}, {62, 500}, {500, 62}}) {
        EXPECT_TRUE(orb_words(rubble(size, 1)).empty()) << size;
    }
    for (const int level : {0, 255}) EXPECT_TRUE(orb_words(cv::Mat(480, 640, CV_8U, cv::Scalar(level))).empty());
}

TEST(OrbWords, TheSmallestImageWithRoomHasOne) {
    cv::Mat image = cv::Mat::zeros(63, 63, CV_8U);
    image.at<std::uint8_t>(31, 31) = 255;
    const std::vector<OrbWord> words = OrbWords(Vocabulary::builtin(), 1000)(image);
    ASSERT_EQ(words.size(), 1);
    EXPECT_EQ(words[0], (OrbWord{words[0].id, 31, 31, 31}));
}

TEST(OrbWords, KeepToTheLimitWhereCornersTie) {
    cv::Mat dot = cv::Mat::zeros(8, 8, CV_8U);
    dot.at<std::uint8_t>(4, 4) = 255;
    const cv::Mat grid = cv::repeat(dot, 60, 80);
    ASSERT_GT(testing::stock_features(grid, 100).corners.size(), 1000);
    EXPECT_EQ(OrbWords(Vocabulary::builtin(), 7)(grid).size(), 7);
    const std::vector<OrbWord> words = OrbWords(Vocabulary::builtin(), 100)(grid);
    EXPECT_EQ(std::ranges::count(words, 31.F, &OrbWord::size), 22) << "the share of the pyramid's first level";
    EXPECT_LE(words.size(), 100);
}

TEST(OrbWords, RefuseColourAndANegativeLimit) {
    EXPECT_THROW(OrbWords(Vocabulary::builtin(), 10)(cv::Mat::zeros(99, 99, CV_8UC3)), std::invalid_argument);
    EXPECT_THROW(OrbWords(Vocabulary::builtin(), -1), std::invalid_argument);
}

}  // namespace
}  // namespace wrasse::features
