#include <gmock/gmock.h>
#include <malloc.h>
#include <rapidcheck/gtest.h>
#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/speed.hpp>

#include <cmath>
#include <limits>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "album.hpp"
#include "common/jpeg.hpp"
#include "common/labelling.hpp"
#include "explore_csv.hpp"
#include "markup.hpp"
#include "pictures.hpp"
#include "run_sections.hpp"
#include "support/files.hpp"

namespace wrasse::report {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::read_file;
using ::testing::UnorderedElementsAre;

constexpr std::int64_t second = 1'000'000'000;

Image flat_image(int grey, cv::Size size = {64, 48}, int channel_count = 3) {
    return as_image(std::vector<std::uint8_t>(size.area() * channel_count, grey), size, channel_count);
}

/// Word 0 fills the left half and belongs to the first topic; word 1, the right half and the last.
Topics halves(std::size_t count) {
    std::vector<std::uint16_t> ids;
    std::vector<std::uint8_t> labels;
    std::vector<float> x;
    std::vector<float> y;
    for (int row = 1; row < 48; row += 2) {
        for (int column = 1; column < 64; column += 2) {
            ids.push_back(column > 32);
            labels.push_back(column > 32 ? count - 1 : 0);
            x.push_back(static_cast<float>(column));
            y.push_back(static_cast<float>(row));
        }
    }
    std::vector<float> shares(count);
    shares.front() += 0.5F;
    shares.back() += 0.5F;
    std::vector<float> model(2 * count, 0.01F);
    model.front() = model.back() = 0.99F;
    return {.words = {.width = 64, .height = 48, .vocabulary_size = 2, .ids = ids, .x = x, .y = y},
            .labels = labels,
            .distribution = shares,
            .perplexity = 2,
            .word_given_topic = model};
}

/// Frame n comes at n seconds, and is a flat grey of n.
Observation observe(int n, const Topics& topics, const std::vector<int>& members,
                    const std::vector<int>& candidates = {}) {
    std::vector<SummaryMember> summary;
    summary.reserve(members.size());
    for (const int member : members) summary.push_back({member * second, topics.distribution});
    std::vector<std::int64_t> times;
    times.reserve(candidates.size());
    for (const int candidate : candidates) times.push_back(candidate * second);
    return {.time = n * second,
            .frame = {static_cast<std::uint64_t>(n), fmt::format("{}.png", n)},
            .image = flat_image(n % 256),
            .topics = topics,
            .surprise = {0.5, 0.25},
            .summary = {summary, times},
            .speed = 0.75};
}

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
    return count;
}

class Report : public ::testing::Test {
protected:
    void feed(const Observation& seen) {
        const Time time{seen.time};
        node.put("image", seen.image, time).put("frame", seen.frame, time).put("topics", seen.topics, time);
        node.put("surprise", seen.surprise, time)
            .put("summary", seen.summary, time)
            .feed("speed", Speed{seen.speed}, time);
    }
    std::string file(const fs::path& name) const { return read_file(node.folder() / name); }
    nlohmann::json summary() const { return nlohmann::json::parse(file("summary/summary.json")); }
    std::vector<std::string> summary_files() const {
        std::vector<std::string> names;
        for (const auto& entry : fs::directory_iterator(node.folder() / "summary"))
            names.push_back(entry.path().filename());
        return names;
    }

    Harness node{"report.exploration"};
    const Topics two = halves(2);
};

TEST_F(Report, HasEachRowOnDiskBeforeTheRunEnds) {
    feed(observe(0, two, {0}));
    feed(observe(1, two, {0}));
    EXPECT_EQ(file("explore.csv"),
              "frame,time_s,source,surprise,q,speed,perplexity,topic_0,topic_1\n"
              "0,0.000000,0.png,0.5,0.25,0.75,2,0.5,0.5\n"
              "1,1.000000,1.png,0.5,0.25,0.75,2,0.5,0.5\n");
}

TEST_F(Report, FollowsANumberOfTopicsThatRisesAndFalls) {
    Observation first = observe(0, two, {0});
    first.frame.source = "a\nb";
    feed(first);
    feed(observe(1, halves(3), {0, 1}));
    feed(observe(2, two, {0, 1}));
    EXPECT_EQ(file("explore.csv"),
              "frame,time_s,source,surprise,q,speed,perplexity,topic_0,topic_1,topic_2\n"
              "0,0.000000,\"a\nb\",0.5,0.25,0.75,2,0.5,0.5,0\n"
              "1,1.000000,1.png,0.5,0.25,0.75,2,0.5,0,0.5\n"
              "2,2.000000,2.png,0.5,0.25,0.75,2,0.5,0.5,0\n");
    feed(observe(3, halves(12), {0, 1}));
    node.stop();
    EXPECT_THAT(file("report.html"), HasSubstr("<b>Topic 11</b><small>1"));  // An eighth of the dive.
}

TEST_F(Report, MapsTheTopicsOnlyWithAUsablePose) {
    node.connect("reckoning").put("reckoning", PoseStamped{.pose = {.position = {NAN}}});
    feed(observe(0, two, {0}));
    node.stop();
    EXPECT_THAT(file("report.html"), Not(HasSubstr("over the sea floor")));
}

TEST_F(Report, MapsTheTopicsInTheColoursOfTheRestOfThePage) {
    node.connect("truth").put("truth", Odometry{});
    feed(observe(0, two, {0}));
    node.stop();
    const std::string page = file("report.html");
    const std::size_t start = page.find("The topics from above");
    ASSERT_NE(start, std::string::npos);
    EXPECT_THAT(page.substr(start, page.find("</svg>", start) - start),
                AllOf(HasSubstr(css_colour(Palette::colours[0])), HasSubstr(css_colour(Palette::colours[1])),
                      Not(HasSubstr(css_colour(Palette::colours[2]))), HasSubstr(">A</text>")));
}

TEST_F(Report, DoesWithoutASummary) {
    const Observation seen = observe(0, two, {0});
    node.put("image", seen.image, {}).put("topics", seen.topics, {}).put("surprise", seen.surprise, {});
    node.feed("speed", Speed{seen.speed}, {}).stop();
    EXPECT_TRUE(summary().empty());
    EXPECT_THAT(file("report.html"), ::testing::HasSubstr("looked at"));
}

TEST(Csv, KeepsFileNamesAsText) {
    EXPECT_EQ(csv_text("récif 1.png"), "récif 1.png");
    EXPECT_EQ(csv_text("a,\"b\"\n.png"), "\"a,\"\"b\"\"\n.png\"");
    EXPECT_EQ(csv_text("a;=1+1.png"), "\"a;=1+1.png\"");
    for (const std::string name : {"=1+1.png", "+5m.png", "-5m.png", "@reef.png", " =1.png"}) {
        EXPECT_EQ(csv_text(name), "'" + name);
    }
}

TEST_F(Report, SavesTheFinalMembersAtFullSizeInOrderOfTime) {
    Observation first = observe(0, two, {0});
    first.image = flat_image(99, {1601, 901}, 1);
    feed(first);
    for (int n = 1; n < 150; ++n) feed(observe(n, two, {0, 1}, {40}));
    EXPECT_THAT(summary_files(), UnorderedElementsAre("summary.json", "frame_000000.jpg", "frame_000001.jpg"));
    feed(observe(150, two, {40, 0}));
    node.stop();

    EXPECT_THAT(summary_files(), UnorderedElementsAre("summary.json", "frame_000000.jpg", "frame_000040.jpg"));
    EXPECT_EQ(summary()[1], nlohmann::json::parse(R"({"frame": 40, "time_s": 40.0, "source": "40.png",
                                                      "image": "frame_000040.jpg", "topics": [0.5, 0.5]})"));
    EXPECT_EQ(cv::mean(common::decode_jpeg(file("summary/frame_000040.jpg")))[0], 40);
    EXPECT_EQ(common::decode_jpeg(file("summary/frame_000000.jpg")).size(), cv::Size(1601, 901));
}

TEST_F(Report, OfNoFramesIsCompleteAndSaysSo) {
    node.start().stop();
    EXPECT_EQ(file("explore.csv"), "frame,time_s,source,surprise,q,speed,perplexity\n");
    EXPECT_EQ(summary(), nlohmann::json::array());
    EXPECT_THAT(file("report.html"), HasSubstr("No frames"));
}

TEST_F(Report, OfOneFrameWithNoWordsAndNoNameShowsIt) {
    const Observation seen = observe(0, {.distribution = {1}}, {0});
    node.put("image", flat_image(0, {1, 1})).put("topics", seen.topics).put("surprise", seen.surprise);
    node.put("summary", seen.summary).feed("speed", Speed{1}).stop();
    EXPECT_EQ(summary()[0]["frame"], 0);
    EXPECT_THAT(file("report.html"), AllOf(HasSubstr("Summary image A"), Not(HasSubstr("nan%"))));
}

TEST_F(Report, SurvivesAMemberWhoseFrameNeverCame) {
    feed(observe(0, two, {0}));
    feed(observe(5, two, {0, 3}));
    node.stop();
    EXPECT_TRUE(summary()[1]["image"].is_null());
    EXPECT_EQ(summary()[1]["time_s"], 3.0);
    EXPECT_THAT(file("report.html"), AllOf(HasSubstr("missed 4 of the camera's 6"), HasSubstr("was dropped")));
}

TEST_F(Report, NeedsNoOtherFileAndShowsNamesAsText) {
    node.set("title", "Reef <b>7</b>");
    for (int n = 0; n < 3; ++n) {
        Observation seen = observe(n, two, {0, 2});
        seen.frame.source = fmt::format("<script>\"{}\" caf\xe9 & co.png", n);  // Not even UTF-8.
        seen.surprise.q = n == 1 ? std::numeric_limits<double>::quiet_NaN() : 1e9;
        feed(seen);
    }
    node.stop();
    const std::string page = file("report.html");
    EXPECT_THAT(page,
                AllOf(HasSubstr("&#60;script&#62;&#34;2&#34;"), Not(HasSubstr("<script")), Not(HasSubstr("<b>7"))));
    EXPECT_EQ(occurrences(page, "src="), occurrences(page, "src=\"data:image/jpeg;base64,/9j/"));
    EXPECT_THAT(page, AllOf(Not(HasSubstr("href")), Not(HasSubstr(",nan"))));
    EXPECT_EQ(summary().size(), 2);
}

TEST_F(Report, CountsASlowDownOnceHoweverItWavers) {
    int n = 0;
    for (const double speed : {1.0, 0.1, 0.6, 0.2, 0.9, 0.9, 0.3, 1.0}) {
        Observation seen = observe(n++, two, {0});
        seen.speed = speed;
        feed(seen);
    }
    node.stop();
    EXPECT_THAT(file("report.html"), AllOf(HasSubstr("<b>2</b>slow-downs"), HasSubstr("<b>38%</b>")));
}

TEST_F(Report, ColoursTheMainTopicsOfMany) {
    for (int n = 0; n < 3; ++n) feed(observe(n, halves(256), {0}));
    node.stop();
    EXPECT_EQ(summary()[0]["topics"].size(), 256);
    EXPECT_THAT(file("report.html"),
                AllOf(::testing::ContainsRegex("#0072b2\"><img[^>]*></i>Topic 255"), HasSubstr("main 24 of 256")));
}

TEST_F(Report, StaysSmallOverALongDiveAndStillShowsAOneFramePeak) {
    std::size_t early = 0;
    for (int n = 0; n <= 100'000; ++n) {
        Observation seen = observe(n, two, {0, n / 1000 * 1000}, {n});
        if (n == 61'230) seen.surprise.q = 2;
        feed(seen);
        if (n == 10'000) early = mallinfo2().uordblks;
    }
    EXPECT_LT(mallinfo2().uordblks, early + 500'000);
    node.stop();
    EXPECT_LT(file("report.html").size(), 300'000);
    EXPECT_THAT(file("report.html"), HasSubstr(" 61.23,0.0 "));  // Percent across, and down from the top.
}

RC_GTEST_PROP(Series, KeepsExtremesAndTheMeanInBoundedRoom, ()) {
    const int count = *rc::gen::inRange(1, 50) * 200;
    cv::RNG random(*rc::gen::positive<int>());
    Series series;
    std::vector<double> values;
    for (std::int64_t time = 0; std::ssize(values) < count; time += 1 + (1LL << random.uniform(0, 36))) {
        series.add(time, values.emplace_back(random.gaussian(1)));
    }
    RC_ASSERT(series.buckets().size() <= Series::capacity);
    RC_ASSERT(series.whole().highest.value == std::ranges::max(values));
    RC_ASSERT(series.whole().lowest.value == std::ranges::min(values));
    RC_ASSERT(std::abs(series.whole().mean().value - cv::mean(values)[0]) < 1e-9);
}

TEST(Album, SpacesItsSamplesEvenlyOverADiveOfAnyLength) {
    Album album;
    for (int frames = 1; frames <= 3000; ++frames) {
        album.add(observe(frames - 1, {}, {}));
        const auto photos = album.evenly_spaced(6);
        ASSERT_EQ(photos.size(), std::min(frames, 6));
        for (std::size_t i = 0; i < photos.size(); ++i) {
            ASSERT_NEAR(photos[i]->frame.index, (i + 0.5) * frames / photos.size(), 1 + frames / 48.0) << frames;
        }
    }
}

TEST(Album, SharesPixelsUntilItsBudgetIsFullAndThenCompressesTheOldest) {
    Album album(2 * 64 * 48 * 3);
    const Observation last = observe(30, {}, {10, 20, 30});
    for (const Observation& seen : {observe(10, {}, {10}), observe(20, {}, {10, 20}), last}) album.add(seen);
    EXPECT_EQ(album.find(30 * second)->pixels().data, last.image.data.data());
    EXPECT_TRUE(album.find(10 * second)->image.data.empty());
    EXPECT_EQ(cv::mean(album.find(10 * second)->pixels())[0], 10);
}

TEST(Labelling, FollowsTopicsThatHaveChangedPlaces) {
    const Topics frame = halves(2);
    Topics latest = frame;
    latest.word_given_topic = {0.1F, 0.9F, 0.9F, 0.1F};
    const common::Labelling labelling(frame, latest);
    for (std::size_t i = 0; i < frame.labels.size(); ++i) ASSERT_EQ(labelling.labels()[i], 1 - frame.labels[i]);
    EXPECT_GT(labelling.purest_patches()[0].x, 0.5);
    EXPECT_NEAR(labelling.shares()[0], 0.5, 1e-4);

    latest.word_given_topic = {};
    EXPECT_TRUE(std::ranges::equal(common::Labelling(frame, latest).labels(), frame.labels));
}

TEST(Graph, ShowsEachNodeAfterItsSendersWithLatencyAndDrops) {
    const std::string html = with_run_sections({}, R"({"seed": 7, "clock": "live", "nodes": {
        "explore/<words>": {"type": "b", "calls": 1200, "latency_ms": {"mean": 3.25, "p99": 9, "max": 12},
                            "in": {"image": {"from": "camera.image", "dropped": 5},
                                   "again": {"from": "explore/<words>.words", "dropped": 1}}},
        "camera": {"type": "a"}}})")
                                 .back()
                                 .html;
    EXPECT_LT(html.find("camera"), html.find("explore/&#60;words&#62;"));
    EXPECT_THAT(html, AllOf(HasSubstr("3.2 ms"), HasSubstr("6 dropped"), HasSubstr("<td>1,200"), HasSubstr("seed 7")));
    EXPECT_EQ(occurrences(html, "<path d="), 2);
}

TEST_F(Report, OpensWithWhatWentWrong) {
    node.set_run_record(R"({"status": "failed", "nodes": {"camera": {"failure": "cannot read <dive>"}}, "notices": [
        {"time_s": 65, "level": "warning", "node": "camera", "text": "skipped <7>"}, {"level": "note"},
        {"time_s": 70, "level": "event", "node": "cnn", "text": "restarted"}]})");
    feed(observe(0, two, {0}));
    node.stop();
    EXPECT_THAT(file("report.html"),
                ::testing::ContainsRegex("camera failed:</b> cannot read &#60;dive.*1 warning,.*"
                                         "looked at.*1:10 cnn: restarted.*1:05 camera: skipped &#60;7"));
}

TEST_F(Report, OfOneViewAmongSeveralKeepsToItsOwnFolder) {
    fs::create_directory(node.folder() / "summary");
    EXPECT_THROW(Harness{"report.exploration"}.set("view", "../down").start(), std::runtime_error);
    node.set("view", "down");
    feed(observe(0, two, {0}));
    node.stop();
    EXPECT_THAT(file("down/explore.csv"), HasSubstr("0.png"));
    EXPECT_THAT(file("report.html"), HasSubstr("<h2>down: What the robot saw"));
}

TEST_F(Report, RefusesToWriteOverAnother) {
    fs::create_directory(node.folder() / "summary");
    EXPECT_THAT([&] { node.start(); }, ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("its own 'view'")));
}

TEST(Album, KeepsThePeaksOfTheMostSurprisingSlowDowns) {
    Album album;
    int n = 0;
    for (const double peak : {3, 9, 2, 8, 7, 6, 5, 1, 4}) {
        for (const double q : {0.0, 0.6, peak, 0.7}) {
            Observation seen = observe(n++, {}, {});
            seen.surprise.q = q;
            seen.speed = q > 0 ? 0.1 : 1;
            album.add(seen);
        }
    }
    std::vector<std::uint64_t> peaks;
    for (const Slowdown& slowdown : album.slowdowns()) peaks.push_back(slowdown.peak.frame.index);
    EXPECT_THAT(peaks, ElementsAre(6, 14, 18, 22, 26, 34));
    EXPECT_EQ(album.slowdowns().back().begin, 33 * second);
    EXPECT_EQ(album.slowdowns().back().end, 35 * second);
}

RC_GTEST_PROP(Shrink, GivesACopyOfTheSizeAskedWithTheSameColour, ()) {
    cv::Mat image(*rc::gen::inRange(1, 400), *rc::gen::inRange(1, 400), CV_8UC3, cv::Scalar(10, 100, 200));
    const int longest = *rc::gen::inRange(1, 400);
    const cv::Mat small = shrink(image, longest);
    RC_ASSERT(std::max(small.cols, small.rows) == std::min(longest, std::max(image.cols, image.rows)));
    RC_ASSERT(small.isContinuous() && small.datastart != image.datastart);
    RC_ASSERT(cv::norm(cv::mean(small) - cv::mean(image)) < 1e-6);
}

TEST(Overlay, LeavesPlacesWithNoWordsGrey) {
    const Words words{.width = 100, .height = 100, .x = {20}, .y = {70}};
    cv::Mat canvas;
    draw_topics(cv::Mat(400, 400, CV_8U, cv::Scalar(90)), words, std::array<std::uint8_t, 1>{0}, Palette::repeating(1),
                canvas);
    EXPECT_GT(canvas.at<cv::Vec3b>(280, 80)[2], canvas.at<cv::Vec3b>(280, 80)[0] + 80);
    EXPECT_EQ(canvas.at<cv::Vec3b>(80, 280), cv::Vec3b(90, 90, 90));
}

TEST(Page, WritesTimesAsAVideoPlayerDoes) {
    EXPECT_THAT((std::vector{clock_text(7.54, 1), clock_text(59.96, 1), clock_text(725), clock_text(3723)}),
                ElementsAre("0:07.5", "1:00.0", "12:05", "1:02:03"));
    EXPECT_THAT(embed_jpeg("reef", ""), HasSubstr(",cmVlZg==\""));
}

/// What the node numbered `n` of a run has to say.
void publish_as(int n, const fs::path& folder) {
    const std::string name = fmt::format("node{}", n);
    const std::vector<Section> sections{{Place::topics, "Topics of " + name, "<p>t</p>"},
                                        {Place::overview, "\n<!-- end of part 3 x -->\n", "<p>Overview of " + name},
                                        {Place::run, "The run", "<p>r</p>"},
                                        {Place::summary, "Nothing to say", ""}};
    publish(folder, name, {"Heading of " + name, ""}, sections);
}

TEST(Page, IsTheSameWhicheverNodeStopsLast) {
    const testing::TemporaryFolder together;
    {
        std::vector<std::jthread> nodes;
        nodes.reserve(4);
        for (int n = 0; n < 4; ++n) nodes.emplace_back(publish_as, n, together.path());
    }
    const std::string page = read_file(together / "report.html");
    EXPECT_THAT(page, ::testing::ContainsRegex("<h1>Heading of node0.*Overview of node0.*Overview of node3.*"
                                               "Topics of node0.*Topics of node3.*The run"));
    for (const char* once : {"<h1>", "The run", "</html>", "Topics of node2"}) EXPECT_EQ(occurrences(page, once), 1);
    EXPECT_THAT(page, Not(HasSubstr("Nothing to say")));

    std::array order{0, 1, 2, 3};
    do {
        const testing::TemporaryFolder in_turn;
        for (const int n : order) publish_as(n, in_turn.path());
        publish_as(order[1], in_turn.path());
        ASSERT_EQ(read_file(in_turn / "report.html"), page);
    } while (std::ranges::next_permutation(order).found);
}

TEST(Annotate, ShowsTheFrameBesideItsTopics) {
    Harness node{"report.annotate"};
    node.set("width", 640).put("image", flat_image(77, {1000, 750}, 1)).put("topics", halves(2));
    node.put("surprise", Surprise{}).feed("speed", Speed{1});
    const Image image = node.last<Image>("image");
    const cv::Mat pixels = as_mat(image);
    ASSERT_EQ(pixels.size(), cv::Size(640, 280));
    EXPECT_EQ(pixels.at<cv::Vec3b>(105, 105), cv::Vec3b(77, 77, 77));
    const auto& first = pixels.at<cv::Vec3b>(105, 320 + 105);
    const auto& second_topic = pixels.at<cv::Vec3b>(105, 320 + 205);
    EXPECT_GT(first[2], first[0] + 50);                // Vermilion.
    EXPECT_GT(second_topic[0], second_topic[2] + 50);  // Sky blue.
}

}  // namespace
}  // namespace wrasse::report
