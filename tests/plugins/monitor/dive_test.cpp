#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <wrasse/messages/control.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/steering.hpp>

#include "dive.hpp"
#include "picture.hpp"
#include "support/files.hpp"

#include <numbers>

namespace wrasse::monitor {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

template <Message T>
Encoded sent(const std::string& output, Time time, const T& message, Clock::time_point arrived = Clock::now()) {
    const std::vector<std::byte> bytes = cdr::encode(message);
    return {output, type_of<T>().name, time, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, arrived};
}

Image grey(std::uint8_t shade, std::uint32_t width = 16, std::uint32_t height = 8) {
    const std::vector<std::uint8_t> pixels(std::size_t{width} * height, shade);
    return {.height = height, .width = width, .encoding = "mono8", .step = width, .data = pixels};
}

int shade_of(std::string_view jpeg) {
    std::vector<std::uint8_t> storage;
    return jpeg.empty() ? -1 : *common::decode_jpeg(jpeg, storage).data;
}

/// Each node as [its inputs' senders, its outputs' types by name].
Json status_of(const char* outline) {
    Json status{{"status", "running"}, {"began", "today"}, {"notices", Json::array()}};
    const Json nodes = Json::parse(outline);
    for (const auto& [path, ports] : nodes.items()) {
        Json node{{"in", Json::object()}, {"out", Json::object()}, {"params", Json::object()}};
        for (const std::string from : ports[0]) node["in"][from] = {{"from", from}};
        for (const auto& [name, type] : ports[1].items()) node["out"][name] = {{"type", type}};
        status["nodes"][path] = node;
    }
    return status;
}

const char* const two_cameras = R"({
    "a": [[], {"raw": "sensor_msgs/Image", "imu": "sensor_msgs/Imu", "truth": "nav_msgs/Odometry"}],
    "b": [[], {"raw": "sensor_msgs/Image", "spare": "sensor_msgs/Image"}],
    "x/resize": [["a.raw"], {"small": "sensor_msgs/Image"}],
    "x/words": [["x/resize.small"], {"w": "wrasse_msgs/Words"}],
    "x/topics": [["a.truth", "x/words.w"], {"t": "wrasse_msgs/Topics"}],
    "x/summary": [["x/topics.t"], {"s": "wrasse_msgs/Summary"}],
    "net": [["b.raw"], {"turn": "wrasse_msgs/Steering"}],
    "report": [["x/summary.s"], {}]})";

TEST(Wiring, FollowsTheEdgesToEachOverlaysOwnImage) {
    Json status = status_of(two_cameras);
    status["nodes"]["report"]["params"]["view"] = "down";
    status["nodes"]["a"]["in"]["loop"] = {{"from", "net.turn"}, {"feedback", true}};
    const Wiring wiring{status["nodes"]};
    EXPECT_EQ(wiring.cameras.at("x/resize.small").topics, "x/topics.t");
    EXPECT_EQ(wiring.cameras.at("x/resize.small").steering, "");
    EXPECT_EQ(wiring.cameras.at("b.raw").steering, "net.turn");
    EXPECT_TRUE(wiring.cameras.at("a.raw").is_upstream);
    EXPECT_FALSE(wiring.cameras.at("b.raw").is_upstream);
    EXPECT_EQ(wiring.summaries.at("x/summary.s").camera, "x/resize.small");
    EXPECT_EQ(wiring.summaries.at("x/summary.s").folder, "down/summary");
    EXPECT_THAT(wiring.readings, ElementsAre("a.imu", "x/summary.s"));
    EXPECT_FALSE(wiring.cameras.contains("b.spare"));

    status["nodes"]["b"]["out"]["spare"]["sent"] = 1;
    EXPECT_TRUE(Wiring{status["nodes"]}.cameras.contains("b.spare"));
    status["nodes"]["a"]["out"].erase("imu");
    EXPECT_THAT(Wiring{status["nodes"]}.readings, ElementsAre("a.truth", "x/summary.s"));
}

Json line_of(const History& history, const std::string& plot, std::size_t span = 0, std::uint64_t since = 0) {
    for (const Json& line : history.lines(span, since)) {
        if (line["plot"] == plot) return line;
    }
    return {};
}

TEST(History, AnglesAreThoseOfATargetAndAverageAcrossTheHalfTurn) {
    History history;
    // Heading 90, then pitch 30, then roll 60 degrees.
    const double c = std::cos(std::numbers::pi / 12) * std::sqrt(0.5);
    const double s = std::sin(std::numbers::pi / 12) * std::sqrt(0.5);
    const double r = std::sqrt(0.75);
    history.add(sent("a.imu", 0s, Imu{.orientation = {c / 2 - s * r, s * r + c / 2, c * r - s / 2, c * r + s / 2}}));
    EXPECT_EQ(line_of(history, "heading")["value"], 90);
    EXPECT_EQ(line_of(history, "pitch")["value"], 30);
    EXPECT_EQ(line_of(history, "roll")["value"], 60);

    History turning;
    turning.add(sent("a.target", 1ms, Target{.heading = std::numbers::pi * 179 / 180}));
    turning.add(sent("a.target", 2ms, Target{.heading = std::numbers::pi * -179 / 180}));
    EXPECT_EQ(line_of(turning, "heading")["buckets"], Json::parse("[[0, 179, 180, 181]]"));
    EXPECT_EQ(line_of(turning, "heading")["target"], true);
    EXPECT_EQ(line_of(turning, "pitch"), nullptr);
}

TEST(History, ADayLongDiveKeepsAFewBucketsAndItsPeaks) {
    History history;
    for (Time time = 0s; time < 24h; time += 3s) history.add(sent("a.d", time, Depth{time == 23h ? 9.0 : 1.0}));
    const Json buckets = line_of(history, "depth", 2)["buckets"];
    EXPECT_EQ(buckets.size(), History::buckets_a_span + 1);
    EXPECT_THAT(buckets.dump(), HasSubstr("[3450,1.0,2.0,9.0]"));

    const std::uint64_t since = history.revision();
    history.add(sent("a.d", 24h, Depth{2}));
    history.add(sent("a.d", 24h, Depth{7}));  // As each new watch repeats the newest message.
    history.add(sent("a.d", 24h + 1ms, Depth{NAN}));
    EXPECT_EQ(line_of(history, "depth", 2, since)["buckets"], Json::parse("[[3600, 2, 2, 2]]"));
    EXPECT_EQ(line_of(history, "depth")["value"].dump(), "null");
}

RC_GTEST_PROP(Picture, OfAnyShapeFitsItsBoundAndKeepsItsShade, ()) {
    const Image image = grey(90, *rc::gen::inRange(1U, 300U), *rc::gen::inRange(1U, 300U));
    const int longest = *rc::gen::inRange(1, 100);
    std::vector<std::uint8_t> storage;
    const common::Pixels small = common::decode_jpeg(small_jpeg(pixels_of(image), longest), storage);
    RC_ASSERT(std::max(small.width, small.height) <= longest);
    RC_ASSERT(std::abs(storage.back() - 90) <= 1);
}

RC_GTEST_PROP(TopicRegions, CoverTheirGridWhateverTheWords, (std::uint32_t width, std::uint32_t height)) {
    std::vector<float> places = *rc::gen::arbitrary<std::vector<float>>();
    places.insert(places.begin(), {NAN, INFINITY});
    const TopicRegions regions{{.words = {.width = width, .height = height, .x = places, .y = places},
                                .labels = *rc::gen::arbitrary<std::vector<std::uint8_t>>()}};
    int cells = 0;
    for (std::size_t i = 1; i < regions.runs.size(); i += 2) cells += regions.runs[i];
    RC_ASSERT(cells == regions.columns * regions.rows);
}

Json caption_of(const std::optional<Slide>& slide) {
    return Json::parse(slide->bytes.substr(0, slide->bytes.find('\n')));
}

TEST(Camera, ShowsAnOverlayOnlyOnItsOwnFrameAndWaitsForItBriefly) {
    Camera camera;
    const Clock::time_point start = Clock::now();
    camera.add(sent("a.raw", 1s, grey(10), start));
    camera.add(sent("a.raw", 2s, grey(20), start));
    camera.add(sent("net.turn", 1s, Steering{}, start));
    EXPECT_EQ(caption_of(camera.slide(Detail::full, start))["time_s"], 1);
    EXPECT_TRUE(caption_of(camera.slide(Detail::full, start)).contains("steering"));

    camera.add(sent("net.turn", 2s, Steering{}, start));
    EXPECT_EQ(caption_of(camera.slide(Detail::full, start + 10ms))["time_s"], 1) << "asking faster gains nothing";
    EXPECT_EQ(caption_of(camera.slide(Detail::full, start + 1s))["time_s"], 2);

    camera.add(sent("a.raw", 3s, grey(30), start + 1s));
    EXPECT_EQ(caption_of(camera.slide(Detail::full, start + 2s))["time_s"], 2);
    EXPECT_EQ(caption_of(camera.slide(Detail::full, start + 3s))["time_s"], 3);
    EXPECT_FALSE(caption_of(camera.slide(Detail::full, start + 3s)).contains("steering"));
}

TEST(Camera, KeepsTheFramesThatAnOverlayOrASummaryHasYetToReach) {
    Camera camera;
    for (Time time = 0s; time < 20s; time += 1s) camera.add(sent("a.raw", time, grey(0)));
    camera.add(sent("net.turn", 15s, Steering{}));
    camera.tidy(10s);
    EXPECT_NE(camera.frames().at(10s), nullptr);
    EXPECT_EQ(camera.frames().at(5s), nullptr);
    camera.tidy(forever);
    EXPECT_NE(camera.frames().at(15s), nullptr);
    EXPECT_EQ(camera.frames().at(10s), nullptr);
}

TEST(Reel, KeepsOnlyTheNewestByCountAndBySize) {
    Reel reel;
    for (Time time = 0s; time < 100s; time += 1s) reel.add({"a.raw", "", time, "small"});
    EXPECT_EQ(reel.messages().size(), Reel::most_messages);
    reel.add({"a.raw", "", 100s, std::string(Reel::most_bytes + 1, ' ')});
    EXPECT_EQ(reel.messages().size(), 1);
    EXPECT_NE(reel.at(100s), nullptr);
}

class DiveOfTwoCameras : public ::testing::Test {
protected:
    void film(int second) { dive.add(sent("x/resize.small", 1s * second, grey(second))); }
    void summarise(int second, Time member, const std::vector<std::int64_t>& candidates = {}) {
        dive.add(sent("x/summary.s", 1s * second, Summary{{{member.count()}}, candidates}));
    }
    int thumbnail(Time time) const { return shade_of(dive.thumbnail("x/summary.s", time)); }

    testing::TemporaryFolder folder;
    Dive dive{folder.path(), status_of(two_cameras)};
};

TEST_F(DiveOfTwoCameras, KeepsThumbnailsOfMembersAndCandidatesAlone) {
    film(8);
    summarise(8, 8s);
    summarise(16, 8s, {Time{16s}.count()});
    for (int second = 16; second < 100; ++second) film(second);
    EXPECT_NEAR(thumbnail(8s), 8, 1);
    summarise(99, 16s);
    EXPECT_NEAR(thumbnail(16s), 16, 1);
    EXPECT_EQ(thumbnail(8s), -1);
    EXPECT_EQ(thumbnail(99s), -1);
}

TEST_F(DiveOfTwoCameras, AMissedMemberComesFromTheReportsFolderAndNowhereElse) {
    summarise(50, 1500ms);
    EXPECT_EQ(thumbnail(1500ms), -1);
    for (const char* name : {"summary/a.jpg", "b.jpg"}) {
        testing::write_file(folder / name, small_jpeg(pixels_of(grey(200, 700, 500)), 700));
    }
    testing::write_file(folder / "summary/summary.json", R"([{"time_s": 1, "image": null},
        {"time_s": 1.5, "image": "a.jpg"}, {"time_s": 2, "image": "../b.jpg"}])");
    EXPECT_NEAR(thumbnail(1500ms), 200, 1);
    EXPECT_EQ(thumbnail(1s), -1);
    EXPECT_EQ(thumbnail(2s), -1);
}

TEST_F(DiveOfTwoCameras, WatchesOnlyWhatAPageHasLatelyAskedFor) {
    EXPECT_THAT(dive.wanted_feeds(), IsEmpty());
    dive.state(0, 0);
    EXPECT_THAT(dive.wanted_feeds(), ElementsAre(Feed{"a.imu", "x/summary.s"}));
    dive.slide("b.raw", Detail::full);
    EXPECT_THAT(dive.wanted_feeds(), ElementsAre(Feed{"a.imu", "x/summary.s"}, Feed{"b.raw"}, Feed{"net.turn"}));
    EXPECT_THAT(dive.wanted_feeds(Clock::now() + Dive::linger + 1s), IsEmpty());
}

TEST_F(DiveOfTwoCameras, AMessageThatItCannotReadIsNamed) {
    dive.add({"a.imu", "sensor_msgs/Imu", 1s, "short"});
    EXPECT_THAT(dive.state(0, 0)["problems"].value("a.imu", ""), HasSubstr("CDR"));
}

TEST_F(DiveOfTwoCameras, TakesItsEndOnlyFromItsOwnRecord) {
    EXPECT_FALSE(dive.close());
    testing::write_file(folder / "run.json", R"({"began": "tomorrow", "status": "finished", "notices": []})");
    EXPECT_FALSE(dive.close());
    testing::write_file(folder / "run.json", R"({"began": "today", "status": "failed", "notices": []})");
    EXPECT_TRUE(dive.close());
    EXPECT_EQ(dive.state(0, 0)["status"]["status"], "failed");
}

}  // namespace
}  // namespace wrasse::monitor
