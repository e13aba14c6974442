/// The exploration chain with its defaults, on real footage.
#include "support/files.hpp"
#include "support/program.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <sstream>

namespace wrasse::testing {
namespace {

constexpr int seeds = 10;
constexpr double hovering = 0.2;

using Frames = std::vector<int>;

Frames frames(int first, int last) {
    Frames numbers(last - first + 1);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

double mean(const std::vector<double>& values) { return std::reduce(values.begin(), values.end()) / values.size(); }

Words words_of(const cv::Mat& pixels) {
    const Array<std::uint8_t> bytes{std::span{pixels.datastart, pixels.dataend}};
    return Harness{"features.words"}
        .feed("image", as_image(bytes, pixels.size(), pixels.channels()))
        .last<Words>("words");
}

/// From words to speed. Words do not depend on the seed, so tests make them once.
struct Explorer {
    Harness topics, summary, speed{"speed.from_surprise"};

    explicit Explorer(int seed, const std::string& summary_type = "summary.extremum")
        : topics{"topics.online_lda", static_cast<std::uint64_t>(seed)}, summary{summary_type} {}

    double see(const Words& words, Time time) {
        summary.clear().feed("topics", topics.clear().feed("words", words, time).last<Topics>("topics"), time);
        return speed.clear().feed("surprise", summary.last<Surprise>("surprise"), time).last<Speed>("speed").v;
    }
};

/// The survey of the wreck, as some camera would have delivered it.
class Wreck {
public:
    using Camera = cv::Mat (*)(const cv::Mat&);

    struct Dive {
        std::vector<double> speeds;
        Frames summary;
    };

    explicit Wreck(Camera camera = [](const cv::Mat& pixels) { return pixels; }) : camera_{camera} {
        std::ifstream csv{data_folder() / "wreck/labels.csv"};
        for (std::string file, label; std::getline(csv, file, ',') >> label >> std::ws;) {
            if (file != "frame") labels_[std::stoi(file)] = label;
        }
    }

    const std::string& label(int frame) const { return labels_.at(frame); }

    Dive dive(const Frames& route, Explorer&& explorer, Time period = 1s) {
        Dive dive;
        for (const int frame : route) dive.speeds.push_back(explorer.see(words(frame), period * dive.speeds.size()));
        for (const auto& member : explorer.summary.last<Summary>("summary").members) {
            dive.summary.push_back(route.at(member.time / period.count()));
        }
        return dive;
    }

    /// The targets for the survey from frame 0571.
    void expect_stop_for_amphorae_only(const Dive& dive) const {
        std::vector<double> first_amphorae, sand;
        for (const int frame : frames(581, 664)) {
            if (frame >= 601 && frame <= 605) first_amphorae.push_back(dive.speeds.at(frame - 571));
            if (label(frame) == "sand") sand.push_back(dive.speeds.at(frame - 571));
        }
        EXPECT_LT(std::ranges::min(first_amphorae), hovering);
        EXPECT_GE(mean(sand), 0.9);
        EXPECT_TRUE(std::ranges::any_of(dive.summary, [&](int frame) { return label(frame) == "amphorae"; }));
    }

private:
    const Words& words(int frame) {
        if (!words_.contains(frame)) {
            const auto file = data_folder() / fmt::format("wreck/frames/{:04}.png", frame);
            words_[frame] = words_of(camera_(cv::imread(file, cv::IMREAD_GRAYSCALE)));
        }
        return words_[frame];
    }

    Camera camera_;
    std::map<int, std::string> labels_;
    std::map<int, Words> words_;
};

TEST(Exploration, StopsForTheFirstAmphoraeAndHurriesOverSand) {
    WRASSE_NEEDS_DATA();
    Wreck wreck;
    for (int seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(seed);
        wreck.expect_stop_for_amphorae_only(wreck.dive(frames(571, 664), Explorer{seed}));
    }
}

TEST(Exploration, DoesAsWellAtOtherFrameRates) {
    WRASSE_NEEDS_DATA();
    Wreck wreck;
    for (int seed = 0; const Time period : {Time{13s}, Time{200ms}, Time{33ms}}) {
        SCOPED_TRACE(++seed);
        wreck.expect_stop_for_amphorae_only(wreck.dive(frames(571, 664), Explorer{seed}, period));
    }
}

TEST(Exploration, DoesAsWellWithOtherCameras) {
    WRASSE_NEEDS_DATA();
    const Wreck::Camera small = [](const cv::Mat& pixels) {
        cv::Mat result;
        cv::resize(pixels, result, {192, 128}, 0, 0, cv::INTER_AREA);
        return result;
    };
    const Wreck::Camera compressed = [](const cv::Mat& pixels) {
        std::vector<std::uint8_t> jpeg;
        cv::imencode(".jpg", pixels, jpeg, {cv::IMWRITE_JPEG_QUALITY, 40});
        return cv::imdecode(jpeg, cv::IMREAD_COLOR);
    };
    const Wreck::Camera tinted = [](const cv::Mat& pixels) {
        cv::Mat result;
        cv::transform(pixels, result, cv::Matx31f{1, 0.9, 0.5});
        return result;
    };
    for (int seed = 0; const auto camera : {small, compressed, tinted}) {
        SCOPED_TRACE(++seed);
        Wreck wreck{camera};
        wreck.expect_stop_for_amphorae_only(wreck.dive(frames(571, 664), Explorer{seed}));
    }
}

TEST(Exploration, SlowsForThreeAmphoraFramesHiddenInSandAndKeepsOne) {
    WRASSE_NEEDS_DATA();
    Wreck wreck;
    for (int seed = 0; seed < seeds; ++seed) {
        for (const int first : {548, 558, 564, 606, 619, 652}) {
            for (const Time period : {Time{1s}, Time{33ms}}) {
                SCOPED_TRACE(fmt::format("seed {}, frame {}, period {}", seed, first, to_seconds(period)));
                const int place = 7 + 2 * seed;
                Frames route = frames(571, 600);
                route.insert(route.begin() + place, {first, first + 1, first + 2});
                const auto [speeds, summary] = wreck.dive(route, Explorer{seed}, period);
                EXPECT_LT(std::ranges::min(std::span{speeds}.subspan(place, 3)), hovering);
                EXPECT_THAT(summary, ::testing::Contains(::testing::AnyOf(first, first + 1, first + 2)));
            }
        }
    }
}

TEST(Exploration, MovesOnFromAStillImageAtAnyFrameRate) {
    WRASSE_NEEDS_DATA();
    Wreck wreck;
    for (int seed = 0; seed < seeds; ++seed) {
        const Time period = std::array<Time, 4>{5s, 1s, 200ms, 50ms}[seed % 4];
        SCOPED_TRACE(seed);
        Frames route = frames(571, 600);
        route.resize(route.size() + 20s / period, 606);
        const auto speeds = wreck.dive(route, Explorer{seed}, period).speeds;
        EXPECT_LT(speeds[30], hovering);
        EXPECT_GT(std::ranges::min(std::span{speeds}.subspan(30 + 15s / period)), 0.9);
        EXPECT_GT(std::ranges::min(wreck.dive(Frames(20, 606), Explorer{seed}, period).speeds), 0.9);
    }
}

TEST(Exploration, EverySummaryStopsForTheFirstAmphoraeAndMovesOn) {
    WRASSE_NEEDS_DATA();
    Wreck wreck;
    Frames route = frames(571, 605);
    route.resize(80, 605);
    for (const char* type : {"summary.kmedoids", "summary.uniform", "summary.perplexity"}) {
        SCOPED_TRACE(type);
        const auto speeds = wreck.dive(route, Explorer{0, type}).speeds;
        EXPECT_GE(mean({speeds.begin() + 10, speeds.begin() + 30}), 0.8);
        EXPECT_LT(std::ranges::min(std::span{speeds}.subspan(30, 5)), hovering);
        EXPECT_GT(speeds.back(), 0.9);
    }
}

TEST(Exploration, TheShippedGraphMeetsTheTargets) {
    WRASSE_NEEDS_DATA();
    const TemporaryFolder folder;
    const Exit exit =
        run_wrasse({"run", source_folder() / "graphs/explore-video.json", "--out", folder / "run", "--set",
                    "camera.uri=" + (data_folder() / "wreck/frames").string(), "--set", "camera.first=32"});
    ASSERT_EQ(exit.status, 0) << exit.err;

    Wreck::Dive dive;
    std::ifstream csv{folder / "run/explore.csv"};
    for (std::string line; std::getline(csv, line);) {
        std::istringstream row{line};
        std::string cell;
        for (int column = 0; column < 6; ++column) std::getline(row, cell, ',');
        if (cell != "speed") dive.speeds.push_back(std::stod(cell));
    }
    const std::string summary = read_file(folder / "run/summary/summary.json");
    dive.summary = frames(571, 664);
    std::erase_if(dive.summary, [&](int n) { return summary.find(fmt::format("{:04}.png", n)) == std::string::npos; });
    Wreck{}.expect_stop_for_amphorae_only(dive);
}

/// A downward camera of 160 x 120 that crosses its own view in 5 s, over sand with patches of real coral.
TEST(Exploration, HoversOverASmallRareObjectOnAMixedReef) {
    WRASSE_NEEDS_DATA();
    constexpr int width = 160, height = 120, length = 4400, object = 4000;
    constexpr Time period = 200ms;
    constexpr double cruising = height / 25.0;  // Pixels a frame.
    cv::Mat coral = cv::imread(data_folder() / "coral/images/51g9sth38k00.jpg");
    cv::resize(coral, coral, {width, 100}, 0, 0, cv::INTER_AREA);

    for (int seed = 1; seed <= 3; ++seed) {
        SCOPED_TRACE(seed);
        cv::RNG random(seed);
        cv::Mat floor(length, width, CV_8UC3), patches(length / 50, width / 50, CV_8U);
        random.fill(floor, cv::RNG::NORMAL, cv::Scalar{150, 165, 130}, cv::Scalar::all(4));
        random.fill(patches, cv::RNG::UNIFORM, 0, 256);
        cv::resize(patches, patches, floor.size(), 0, 0, cv::INTER_CUBIC);
        cv::repeat(coral, length / coral.rows, 1).copyTo(floor, patches > 150);
        cv::ellipse(floor, {40 * seed, object}, {15, 8}, 30, 0, 360, {70, 100, 150}, cv::FILLED);  // 2% of the view

        Explorer explorer{seed};
        std::vector<double> familiar, over_object;
        Time time{};
        for (double top = 0; top + height < length; time += period) {
            ASSERT_LT(time, 400s) << "stalled";
            const double v = explorer.see(words_of(floor.rowRange(top, top + height).clone()), time);
            if (top > 1000) (object > top - 15 && object < top + height + 15 ? over_object : familiar).push_back(v);
            top += v * cruising;
        }
        EXPECT_GE(std::ranges::count_if(over_object, [](double v) { return v < hovering; }) * period, 3s);
        EXPECT_GE(mean(familiar), 0.9);
    }
}

enum Ground { sand, reef, water };

/// A model-labelled part of a frame, in shares of its width and height.
struct Region {
    std::size_t frame;
    Ground ground;
    cv::Rect2f box;
};

/// For each pair of grounds, the topics of their words must overlap by less than 40%.
void expect_separate_topics(const std::string& clip, const std::vector<Region>& regions) {
    Harness camera{"video.source"}, features{"features.words"};
    camera.set("uri", (data_folder() / "reef" / clip).string());
    while (features.times("words").size() <= regions.back().frame) {
        features.feed("image", camera.clear().produce(1).last<Image>("image"));
    }
    const auto footage = features.sent<Words>("words");

    for (int seed = 0; seed < seeds; ++seed) {
        Harness model{"topics.online_lda", static_cast<std::uint64_t>(seed)};
        for (std::size_t i = 0; i < footage.size(); ++i) model.feed("words", footage[i], i * 33ms);
        const auto labelled = model.sent<Topics>("topics");

        std::map<Ground, cv::Mat_<float>> histograms;
        for (const auto& [frame, ground, box] : regions) {
            const Words& words = footage[frame];
            auto& histogram = histograms.try_emplace(ground, 1, 256, 0.0F).first->second;
            for (std::size_t i = 0; i < words.ids.size(); ++i) {
                if (box.contains({words.x[i] / words.width, words.y[i] / words.height})) {
                    ++histogram(labelled[frame].labels[i]);
                }
            }
        }
        for (const auto& [a, of_a] : histograms) {
            for (const auto& [b, of_b] : histograms) {
                const cv::Mat p = of_a / cv::sum(of_a)[0], q = of_b / cv::sum(of_b)[0];
                if (a >= b) continue;
                EXPECT_LT(cv::compareHist(p, q, cv::HISTCMP_INTERSECT), 0.4)
                    << "seed " << seed << ": " << a << ", " << b;
            }
        }
    }
}

TEST(Exploration, TopicsSeparateSandFromReef) {
    WRASSE_NEEDS_DATA();
    expect_separate_topics("demo_input.mp4", {{60, sand, {0.05, 0.8, 0.23, 0.2}},
                                              {60, sand, {0.86, 0.05, 0.14, 0.25}},
                                              {60, reef, {0, 0.1, 0.3, 0.5}},
                                              {60, reef, {0.58, 0.4, 0.42, 0.5}},
                                              {130, sand, {0.75, 0.45, 0.25, 0.13}},
                                              {130, reef, {0, 0.1, 0.6, 0.6}}});
}

TEST(Exploration, TopicsSeparateSandReefAndOpenWater) {
    WRASSE_NEEDS_DATA();
    expect_separate_topics("reef_clip.mp4", {{60, water, {0.6, 0, 0.18, 0.07}},
                                             {60, water, {0.78, 0, 0.22, 0.04}},
                                             {60, sand, {0.2, 0.32, 0.3, 0.16}},
                                             {60, sand, {0.45, 0.52, 0.25, 0.23}},
                                             {60, sand, {0.72, 0.72, 0.28, 0.28}},
                                             {60, reef, {0, 0.4, 0.15, 0.5}},
                                             {60, reef, {0.15, 0.55, 0.18, 0.3}},
                                             {60, reef, {0.7, 0.2, 0.3, 0.35}},
                                             {130, sand, {0.22, 0.35, 0.33, 0.15}},
                                             {130, sand, {0.48, 0.52, 0.42, 0.48}},
                                             {130, reef, {0, 0.1, 0.15, 0.8}},
                                             {130, reef, {0.15, 0.6, 0.25, 0.2}},
                                             {130, reef, {0.7, 0.15, 0.3, 0.35}}});
}

}  // namespace
}  // namespace wrasse::testing
