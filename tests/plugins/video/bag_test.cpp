#include <gmock/gmock.h>
#include <sys/resource.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>

#include <random>

#include <opencv2/imgcodecs.hpp>

#include "fixtures.hpp"
#include "support/program.hpp"

namespace wrasse::video {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Bags : public WithFolder {
protected:
    void write_bags(const std::string& set) const {
        const fs::path script = testing::source_folder() / "tests/plugins/video/bags.py";
        const auto exit = testing::Program({testing::build_folder() / "venv/bin/python", script, set}, folder).wait();
        ASSERT_EQ(exit.status, 0) << exit.err;
    }

    fs::path copy_with(const std::string& bytes, const std::string& name = "dive.bag.active") const {
        fs::remove(folder / name);
        write_file(folder / name, bytes);
        return folder / name;
    }
};

TEST_F(Bags, OfEveryKindGiveTheirFramesAtTheirStampsFromAnyFrameOn) {
    write_bags("numbered");
    for (const char* name : {"none.bag", "lz4.bag", "bz2.bag", "ros1.mcap", "ros2.mcap", "big-endian.mcap",
                             "unindexed.mcap", "rosbag2", "split", "split/#/cam/image", "lz4.bag#cam/image"}) {
        SCOPED_TRACE(name);
        const Reading reading(folder / name);
        EXPECT_EQ(reading.numbers(), count_up(0, 40));
        EXPECT_EQ(reading.times.back(), 39 * 40'000'000LL);
        EXPECT_THAT(reading.warnings, ElementsAre());
        for (int first = 0; first < 33; ++first) {
            EXPECT_THAT(Reading(folder / name, {.first = 0U + first, .count = 2, .stride = 7}).numbers(),
                        ElementsAre(first, first + 7));
        }
        EXPECT_THAT(refusal(folder / name, {.first = 40}), HasSubstr("ends before frame 40"));
    }
    EXPECT_EQ(Reading(folder / "split").sources.back(), "split_11.mcap");
    EXPECT_EQ(Reading(folder / "unstamped.bag").times.back(), 39 * 50'000'000LL);
    EXPECT_THAT(refusal(folder / "sqlite"), HasSubstr("ros2 bag convert"));
    EXPECT_THAT(refusal(folder / "blind.bag"), HasSubstr("has no sensor_msgs Image"));
    EXPECT_THAT(refusal(folder / "absent.bag"), HasSubstr("No such file"));
    EXPECT_THAT(refusal(copy_with("a text of some length")), HasSubstr("neither an MCAP file nor a ROS 1 bag"));
}

TEST_F(Bags, ThatAreCutOrDamagedGiveTheFramesThatAreWhole) {
    write_bags("numbered");
    const auto is_frame = [](const cv::Mat& image, int n) { return cv::countNonZero(image != 20 + 5 * n) == 0; };
    const auto end_of_frame = [](const std::string& bytes, int n) {
        return bytes.rfind(std::string(24 * 32, static_cast<char>(20 + 5 * n))) + 24 * 32;
    };

    // As a recorder leaves it: no index, and no lengths on the last chunk.
    std::string active = read_file(folder / "none.bag");
    active.replace(active.find("index_pos=") + 10, 8, 8, '\0').resize(end_of_frame(active, 39));
    active.replace(active.rfind("size=") + 5, 8, 8, '\0');
    const Reading unclosed(copy_with(active));
    EXPECT_EQ(unclosed.numbers(), count_up(0, 40));
    EXPECT_THAT(unclosed.warnings, ElementsAre(HasSubstr("dive.bag.active was cut short or never closed")));
    EXPECT_EQ(Reading(copy_with(active), {.first = 30}).numbers(), count_up(30, 10));

    for (std::size_t cut = end_of_frame(active, 1); cut < active.size(); cut += 397) {
        int whole = 0;
        while (end_of_frame(active, whole) <= cut) ++whole;
        EXPECT_EQ(Reading(copy_with(active.substr(0, cut))).numbers(), count_up(0, whole)) << cut;
        const Reading zeroed(copy_with(active.substr(0, cut) + std::string(9000, '\0')));
        EXPECT_GE(std::ssize(zeroed.images), whole - 1) << cut;
        EXPECT_TRUE(is_frame(zeroed.images.back(), static_cast<int>(zeroed.images.size()) - 1)) << cut;
    }

    for (const auto& [name, mark] : {std::pair("bz2.bag", "BZh9"), {"ros2.mcap", "\x28\xb5\x2f\xfd"}}) {
        std::string bytes = read_file(folder / name);
        const Reading cut(copy_with(bytes.substr(0, bytes.rfind(mark) + 20), name));
        EXPECT_GE(cut.images.size(), 36) << name;
        EXPECT_EQ(cut.numbers(), count_up(0, static_cast<int>(cut.images.size())));

        bytes[bytes.find(mark, bytes.find(mark) + 1) + 30] ^= 0x55;
        const Reading damaged(copy_with(bytes, name));
        EXPECT_GT(damaged.corrupt, 0) << name;
        EXPECT_EQ(damaged.images.size() + damaged.corrupt, 40);
        EXPECT_EQ(damaged.times.back(), 39 * 40'000'000LL);
        EXPECT_EQ(Reading(folder / name, {.first = 20}).numbers(), count_up(20, 20));
    }
}

TEST_F(Bags, WithFalseNumbersAreReadOrRefusedInLittleMemory) {
    write_bags("numbered");
    std::mt19937 random(1);
    rusage before{};
    getrusage(RUSAGE_SELF, &before);
    for (const char* name : {"none.bag", "lz4.bag", "bz2.bag", "ros1.mcap", "big-endian.mcap", "unindexed.mcap"}) {
        const std::string whole = read_file(folder / name);
        for (int trial = 0; trial < 250; ++trial) {
            std::string bytes = whole;
            for (int hit = 0; hit < 6; ++hit) {
                const std::uint32_t number = random() % 2 == 0 ? UINT32_MAX : random() >> random() % 32;
                std::memcpy(&bytes[random() % (bytes.size() - 4)], &number, sizeof number);
            }
            const std::string outcome = refusal(copy_with(bytes), {.first = random() % 2 * 20});
            EXPECT_TRUE(outcome == "it was read" || outcome.find("dive.bag.active: ") != std::string::npos) << outcome;
        }
    }
    rusage after{};
    getrusage(RUSAGE_SELF, &after);
    EXPECT_LT(after.ru_maxrss - before.ru_maxrss, 50'000);  // kB
}

TEST_F(Bags, GiveTheSamePictureInEveryEncoding) {
    cv::Mat_<cv::Vec3b> scene(22, 38);
    cv::Mat_<std::uint8_t> mosaic(scene.size());
    for (int y = 0; y < scene.rows; ++y) {
        for (int x = 0; x < scene.cols; ++x) {
            scene(y, x) = cv::Vec3b(30 + x, 100 + x + y, 230 - y);
            mosaic(y, x) = scene(y, x)[2 - x % 2 - y % 2];
        }
    }
    cv::Mat green;
    cv::extractChannel(scene, green, 1);
    write_file(folder / "scene.bgr", {scene.ptr<char>(), scene.total() * 3});
    cv::imwrite(folder / "scene.jpg", scene);
    cv::imwrite(folder / "scene.png", scene);
    cv::imwrite(folder / "mosaic.png", mosaic);
    write_bags("encoded");

    for (const std::string bag : {folder / "all.bag", folder / "all.mcap"}) {
        const auto error = [&](const std::string& topic, const cv::Mat& expected) {
            return cv::norm(Reading(fmt::format("{}#/{}", bag, topic)).images.at(0), expected, cv::NORM_INF);
        };
        for (const char* topic : {"bgr8", "rgb8", "bgra8", "rgba8", "rgb16", "scene.png"}) {
            EXPECT_EQ(error(topic, scene), 0) << topic;
        }
        for (const char* topic : {"mono8", "mono16", "16UC1"}) EXPECT_EQ(error(topic, green), 0) << topic;
        for (const char* topic : {"bayer_rggb8", "bayer_bggr8", "bayer_gbrg8", "bayer_grbg8", "bayer_rggb16",
                                  "bayer_grbg16", "mosaic.png", "yuv422", "yuv422_yuy2", "scene.jpg"}) {
            EXPECT_LE(error(topic, scene), 6) << topic;
        }
        EXPECT_EQ(Reading(bag + "#/dawn").images.at(2).at<std::uint8_t>(0), 200 * 255 / 4095);
        EXPECT_THAT(refusal(bag + "#/32FC1"), HasSubstr("its encoding is \"32FC1\""));
        EXPECT_THAT(refusal(bag), AllOf(HasSubstr("several image topics"), HasSubstr("/dawn (40 frames)")));
        EXPECT_THAT(refusal(bag + "#/dusk"), AllOf(HasSubstr("no images on /dusk"), HasSubstr("/bgr8 (1 frame)")));
    }
    Harness node{"video.source"};
    node.set("uri", (folder / "all.bag").string()).set("topic", "dawn").produce();
    EXPECT_EQ(node.sent<Image>("image").size(), 40);
    EXPECT_THROW(Address((folder / "all.bag#/bgr8").string(), "/dawn"), std::invalid_argument);
    EXPECT_THROW(Address((folder / "scene.png").string(), "/dawn"), std::invalid_argument);
}

TEST_F(Bags, FromRealRobotsAreRead) {
    WRASSE_NEEDS_DATA();
    const std::string bags = testing::data_folder() / "bags/";
    const Reading svo(bags + "tiny_svo.bag");
    EXPECT_EQ(svo.images.size(), 10);
    EXPECT_EQ(svo.times.at(1), 490'474'266 - 456'904'576);
    EXPECT_EQ(Reading(bags + "tiny.mcap#/dvs1/image_raw").images.size(), 3);
    for (const auto& [topic, most] : {std::pair("/spot/camera/hand_color/image", 6),
                                      {"/spot/camera/frontleft/image", 3},
                                      {"/spot/depth/frontleft/image", 0}}) {
        const cv::Mat raw = Reading(bags + "raw.bag#" + topic).images.at(0);
        const cv::Mat compressed = Reading(bags + "compressed.bag#" + topic + "/compressed").images.at(0);
        EXPECT_GT(cv::mean(raw)[0], 5) << topic;
        EXPECT_LE(cv::norm(raw, compressed, cv::NORM_L1) / raw.total() / raw.channels(), most) << topic;
    }
}

}  // namespace
}  // namespace wrasse::video
