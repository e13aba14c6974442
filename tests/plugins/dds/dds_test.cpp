/// What needs no network.
#include "lateness.hpp"
#include "peers.hpp"
#include "pixels.hpp"

#include <gmock/gmock.h>
#include <wrasse/harness.hpp>

#include <random>

namespace wrasse::dds {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::uint8_t> converted(const char* encoding, std::uint8_t is_bigendian = 0) {
    const Image image = to_mono8_or_bgr8({{}, 2, 1, encoding, is_bigendian, 5, {1, 2, 3, 4, 0, 5, 6, 7, 8, 0}});
    std::vector<std::uint8_t> pixels;
    for (const int y : {0, 1}) std::ranges::copy(image.row(y), std::back_inserter(pixels));
    return pixels;
}

TEST(RosPixels, BecomeMono8OrBgr8WhateverTheirPadding) {
    EXPECT_THAT(converted("bgr8"), ElementsAre(1, 2, 3, 5, 6, 7));
    EXPECT_THAT(converted("bgra8"), ElementsAre(1, 2, 3, 5, 6, 7));
    EXPECT_THAT(converted("rgb8"), ElementsAre(3, 2, 1, 7, 6, 5));
    EXPECT_THAT(converted("rgba8"), ElementsAre(3, 2, 1, 7, 6, 5));
    EXPECT_THAT(converted("mono8"), ElementsAre(1, 5));
    EXPECT_THAT(converted("mono16"), ElementsAre(2, 6));
    EXPECT_THAT(converted("mono16", 1), ElementsAre(1, 5));
}

TEST(RosPixels, AreRefusedIfUnknownOrMissing) {
    EXPECT_THAT([] { converted("32FC1"); }, ThrowsMessage<std::runtime_error>(HasSubstr("32FC1")));
    for (const char* encoding : {"rgb8", "bgr8", "mono16"}) {
        for (const std::uint32_t size : {0U, 2U, 1U << 31, ~0U})
            EXPECT_THROW(to_mono8_or_bgr8({{}, size, size, encoding, 0, size * 3, {1, 2, 3}}), std::runtime_error);
    }
}

TEST(Lateness, IsTheDelayBeyondTheQuickestWhateverTheClocksSay) {
    std::mt19937_64 random{1};
    Lateness lateness;
    for (std::uint64_t writer = 0; writer < 2000; ++writer) {
        const Time offset{static_cast<std::int64_t>(random()) / 8};
        EXPECT_EQ(lateness.of(writer, offset, 2ms), 0ms);
        const Time delay = 1ms * (random() % 5000);
        EXPECT_NEAR(to_seconds(lateness.of(writer, offset + 1s, 1s + 2ms + delay)), to_seconds(delay), 1e-3);
    }
}

TEST(Lateness, ForgivesAClockThatDriftsOrIsSetBack) {
    Lateness lateness;
    for (Time time{}; time < 1h; time += 1s) ASSERT_EQ(lateness.of(1, time - time / 5000, time), 0s);
    EXPECT_LT(lateness.of(1, 0s, 1h), 2s);
}

TEST(Lists, IgnoreSpacesAndEmptyItems) { EXPECT_THAT(split_list(" a, b c ,,d,"), ElementsAre("a", "b c", "d")); }

TEST(RosTopics, NeedAFullName) {
    for (const std::string name : {"", "/", "image", "/a/", "/a//b", "/1a", "/a b", "~/a"}) {
        EXPECT_THAT([&] { Harness{"dds.publish_imu"}.set("topic", name).start(); },
                    ThrowsMessage<std::runtime_error>(HasSubstr("not a full ROS 2 name")));
    }
}

}  // namespace
}  // namespace wrasse::dds
