#include "common/tool.hpp"
#include "cover/train/legend.hpp"
#include "cover/train/pairs.hpp"
#include "cover/train/scores.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>

#include <set>

namespace wrasse::survey {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

auto is_wrong_call(const std::string& cause) {
    return ::testing::ThrowsMessage<common::WrongCall>(::testing::HasSubstr(cause));
}

struct CoverMasks : ::testing::Test {
    testing::TemporaryFolder folder;
    fs::path stored = testing::source_folder() / "tests/plugins/survey_cover/masks";

    fs::path saved(const std::string& name, const cv::Mat& pixels) const {
        cv::imwrite(folder / name, pixels);
        return folder / name;
    }
    static std::vector<std::uint8_t> read(const fs::path& mask, const std::string& coral_word,
                                          const std::string& ignored_word) {
        return Legend{{coral_word}, {ignored_word}}.read(mask).reshape(1, 1);
    }
};

TEST_F(CoverMasks, MeanTheSameHoweverTheyAreSaved) {
    const auto expected = ElementsAre(not_coral, coral, not_coral, ignored);
    const cv::Mat1b numbers = (cv::Mat1b(1, 4) << 0, 1, 2, 3);
    cv::Mat tripled;
    cv::merge(std::vector<cv::Mat>(3, numbers), tripled);
    for (const fs::path& mask :
         {saved("grey 100%d.png", numbers), saved("grey.bmp", numbers), saved("grey.tif", numbers),
          saved("grey.pgm", numbers), saved("deep.png", cv::Mat1w{numbers}), saved("tripled.png", tripled),
          stored / "palette.png", stored / "palette.tif", stored / "grey-palette.png"}) {
        EXPECT_THAT(read(mask, "1", "3-9"), expected) << mask;
    }
    const cv::Mat3b colours =
        (cv::Mat3b(1, 4) << cv::Vec3b{}, cv::Vec3b{0, 128, 255}, cv::Vec3b{}, cv::Vec3b{255, 0, 0});
    const cv::Mat4b layer = (cv::Mat4b(1, 4) << cv::Vec4b{0, 128, 255, 0}, cv::Vec4b{0, 128, 255, 90}, cv::Vec4b{},
                             cv::Vec4b{255, 0, 0, 255});
    for (const fs::path& mask : {saved("colour.png", colours), saved("colour.bmp", colours), saved("layer.png", layer),
                                 stored / "palette.png"}) {
        EXPECT_THAT(read(mask, "#FF8000", "0000ff"), expected) << mask;
    }
    EXPECT_THAT(read(stored / "bilevel.png", "1-255", "999"), ElementsAre(not_coral, coral, not_coral, not_coral));
}

TEST_F(CoverMasks, MayBeJpegOnlyInBlackAndWhite) {
    cv::Mat1b mask(60, 60, std::uint8_t{0});
    mask({11, 13, 30, 20}) = 255;
    EXPECT_EQ(std::ranges::count(read(saved("plain.jpg", mask), "255", "9"), coral), 600);
    for (const int divisor : {2, 51}) {
        EXPECT_THAT([&] { read(saved("classes.jpg", mask / divisor), "5", "9"); }, is_wrong_call("export it as PNG"));
    }
}

TEST_F(CoverMasks, FaultsAreNamed) {
    for (const char* word : {"", "red", "5-2", "1-", "-1", "#fff"}) {
        EXPECT_THAT([&] { Legend({word}, {}); }, is_wrong_call("is no number")) << word;
    }
    EXPECT_THAT([&] { read(stored / "palette.png", "1", "ff8000"); }, is_wrong_call("both --coral and --ignore"));
    testing::write_file(folder / "cut.png", testing::read_file(stored / "palette.png").substr(0, 60));
    EXPECT_THAT([&] { read(folder / "cut.png", "1", "2"); }, is_wrong_call("cut.png"));
    Legend legend{{"7"}, {}};
    legend.read(stored / "palette.png");
    EXPECT_THAT([&] { legend.require_both_classes(); }, is_wrong_call("1 or ff8000 (25.0%)"));
}

TEST_F(CoverMasks, ArePairedByNameAndTheRestAreListed) {
    for (const char* name : {"a.JPG", "b.jpg", "day/a.tif", "c.jpg", "lone.jpg", "._a.JPG", "notes.txt", "masks/A.png",
                             "masks/b.jpg.png", "masks/day/a_mask.bmp", "masks/c_label_ids.png", "masks/a_2.png"}) {
        testing::write_file(folder / name, "");
    }
    Pairing pairing;
    pairing.add(folder.path(), folder / "masks");
    std::vector<std::string> found;
    found.reserve(pairing.pairs.size());
    for (const auto& [image, mask] : pairing.pairs)
        found.push_back(image.filename().string() + mask.filename().string());
    EXPECT_THAT(found, ElementsAre("a.JPGA.png", "b.jpgb.jpg.png", "c.jpgc_label_ids.png", "a.tifa_mask.bmp"));
    EXPECT_THAT(pairing.lone_images, ElementsAre(folder / "lone.jpg"));
    EXPECT_THAT(pairing.lone_masks, ElementsAre(folder / "masks/a_2.png"));
    testing::write_file(folder / "masks/a_colour.png", "");
    EXPECT_THAT([&] { pairing.add(folder.path(), folder / "masks"); }, is_wrong_call("a_colour.png"));
}

TEST(CoverFolds, NeverPartTheTilesOfAPhoto) {
    cv::RNG random{1};
    for (int trial = 0; trial < 200; ++trial) {
        const int tiles = random.uniform(1, 40), wanted = random.uniform(2, 8);
        std::vector<Pair> pairs;
        for (int photo = random.uniform(2, 30), number = 0; photo > 0; --photo) {
            number += random.uniform(1, 9);
            for (int tile = 0; tile < tiles; ++tile)
                pairs.push_back({cv::format("x/IMG_%04d_%d.jpg", number, tile), {}});
        }
        for (const auto& photos : {photos_by_prefix(pairs), photos_by_pattern(pairs, "(.*)_")}) {
            const std::vector<int> folds = folds_of(photos, wanted);
            for (std::size_t i = 0; i < folds.size(); ++i) ASSERT_EQ(folds[i], folds[i / tiles * tiles]);
            const std::set<int> used{folds.begin(), folds.end()};
            ASSERT_EQ(*used.rbegin() + 1, std::ssize(used));
            ASSERT_THAT(std::ssize(used), ::testing::AllOf(::testing::Ge(2), ::testing::Le(wanted)));
        }
    }
}

TEST(CoverScores, LeaveOutWhatIsIgnored) {
    const cv::Mat1b map = (cv::Mat1b(1, 5) << 255, 0, 0, 0, 255);
    const std::vector<Trial> trials{
        {"", 0, Confusion::of((cv::Mat1b(1, 5) << coral, coral, not_coral, not_coral, ignored), map), ""},
        {"", 1, Confusion::of(cv::Mat1b(1, 5, not_coral), map), ""}};
    const Scores scores{trials};
    EXPECT_DOUBLE_EQ(scores.balanced_accuracy(), (1.0 / 2 + 5.0 / 7) / 2);
    EXPECT_DOUBLE_EQ(scores.cover_error, (0.25 + 0.4) / 2);
    EXPECT_DOUBLE_EQ(scores.cover_bias, (0.4 - 0.25) / 2);
    EXPECT_DOUBLE_EQ(scores.guessing_error, 0.5);
}

}  // namespace
}  // namespace wrasse::survey
