#include "support/files.hpp"
#include "trajectory/mosaic.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/opencv.hpp>
#include <wrasse/messages/sensors.hpp>

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace wrasse::survey {
namespace {

using ::testing::HasSubstr;

/// A swim at 0.5 m/s and 5 Hz along an arc, 2 m over a level floor that is 10 m deep. The floor is faint, and lit by a
/// lamp in the middle of a view of 90 degrees.
struct Swim {
    static constexpr double radius = 8;

    Harness node{"survey.trajectory"};
    int imu_from = 0;
    std::pair<int, int> murk{};  ///< The frames that show nothing
    double heave = 0;
    bool has_altimeter = false;

    static double heading(int frame) { return 0.5 + frame * 0.1 / radius; }
    static cv::Point2d place(int frame) {
        return radius * cv::Point2d{std::sin(heading(frame)) - std::sin(heading(0)),
                                    std::cos(heading(0)) - std::cos(heading(frame))};
    }

    Trajectory run(int frames = 50) {
        constexpr double texels = 40;  // In a metre
        cv::Mat1f floor(512, 512);
        cv::RNG random{3};
        random.fill(floor, cv::RNG::NORMAL, 1, 0.15);
        cv::GaussianBlur(floor, floor, {}, 0.9);
        const cv::Mat1f lamp =
            cv::getGaussianKernel(120, 50, CV_32F) * cv::getGaussianKernel(160, 50, CV_32F).t() * 2e6;
        node.connect("imu").connect("depth").connect("altitude");
        for (int i = 0; i < frames; ++i) {
            const Time time = i * 200ms;
            const double altitude = 2 + heave * std::sin(i / 4.0);
            const double c = std::cos(heading(i)) * altitude / 80, s = std::sin(heading(i)) * altitude / 80;
            const cv::Matx23d to_floor =
                texels * cv::Matx23d{s, -c, place(i).x - s * 79.5 + c * 59.5, -c, -s, place(i).y + c * 79.5 + s * 59.5};
            cv::Mat1f seen, noise(120, 160);
            cv::warpAffine(floor, seen, to_floor, noise.size(), cv::INTER_CUBIC | cv::WARP_INVERSE_MAP,
                           cv::BORDER_WRAP);
            if (i >= murk.first && i < murk.second) seen = 1;
            random.fill(noise, cv::RNG::NORMAL, 0, 0.7);
            const cv::Mat1b pixels = cv::Mat{seen.mul(lamp) + noise};
            if (i >= imu_from)
                node.put("imu", Imu{.orientation = {0, 0, std::sin(heading(i) / 2), std::cos(heading(i) / 2)}}, time);
            if (has_altimeter)
                node.put("altitude", Range{.field_of_view = 0.5F, .range = static_cast<float>(altitude)}, time);
            node.feed("depth", Depth{10 - altitude}, time);
            node.feed("image", as_image(std::vector<std::uint8_t>(pixels.begin(), pixels.end()), pixels.size(), 1),
                      time);
        }
        return node.stop().last<Trajectory>("trajectory");
    }

    /// At the end, as a share of the distance.
    static double drift(const Trajectory& track) {
        const int last = static_cast<int>(track.fixes.size()) - 1;
        const Point& found = track.fixes[last].pose.position;
        return cv::norm(cv::Point2d{found.x, found.y} - place(last)) / (0.1 * last);
    }
};

TEST(FloorTrack, TakesItsScaleFromEachSourceAndSaysWhich) {
    const std::vector<std::pair<std::string, std::function<void(Swim&)>>> sources{
        {"an altitude of 2 m", [](Swim& swim) { swim.node.set("altitude_m", 2.0); }},
        {"level and 10 m deep", [](Swim& swim) { swim.node.set("floor_depth_m", 10.0); }},
        {"the altimeter", [](Swim& swim) { swim.has_altimeter = true; }},
        {"changes of depth alone", [](Swim& swim) { swim.heave = 0.2; }}};
    for (const auto& [words, provide] : sources) {
        Swim swim;
        swim.node.set("view_width_deg", 90.0);
        provide(swim);
        const Trajectory track = swim.run();
        EXPECT_THAT(track.scale.view(), HasSubstr(words));
        EXPECT_LT(Swim::drift(track), 0.02) << words;
        EXPECT_NEAR(track.tracked_distance, 4.9, 0.1) << words;
        EXPECT_NEAR(track.fixes[0].pose.position.z, -8, 0.02) << words;
    }
}

TEST(FloorTrack, ClaimsNoMetresWithoutAScaleOrWithoutALens) {
    Swim level;
    level.node.set("view_width_deg", 90.0);
    const Trajectory track = level.run(20);
    EXPECT_FALSE(track.in_metres);
    EXPECT_NEAR(track.tracked_distance, 1.9 / 2, 0.03);
    EXPECT_FALSE(level.node.metrics().contains("tracked_distance_m"));

    Swim uncalibrated;
    uncalibrated.node.set("altitude_m", 2.0);
    EXPECT_THAT(uncalibrated.run(5).scale.view(), HasSubstr("For metres, set 'calibration' or 'view_width_deg'."));
}

TEST(FloorTrack, MarksWhereItWasLostAndCarriesOn) {
    for (const int lost : {3, 25}) {
        Swim swim{.murk = {15, 15 + lost}};
        swim.node.set("view_width_deg", 90.0).set("altitude_m", 2.0);
        const Trajectory track = swim.run();
        for (int i = 0; i < 50; ++i) {
            // After a long loss, one frame goes to find the floor anew.
            EXPECT_EQ(track.fixes[i].tracked, i < 15 || i >= 15 + lost + (lost > 15 ? 1 : 0)) << i;
        }
        EXPECT_NEAR(track.guessed_distance, 0.1 * lost, 0.25);
        EXPECT_LT(Swim::drift(track), 0.03);
    }
}

TEST(FloorTrack, TakesTheHeadingOfAnImuThatStartsLate) {
    Swim swim{.imu_from = 20};
    swim.node.set("view_width_deg", 90.0).set("altitude_m", 2.0);
    const Trajectory track = swim.run();
    EXPECT_LT(Swim::drift(track), 0.02);
    EXPECT_THAT(track.assumptions.end()[-1].view(), HasSubstr("Only 30 of 50 frames"));
}

TEST(FloorTrack, RefusesACameraThatIsMountedToLookAhead) {
    Harness node{"survey.trajectory"};
    node.set("calibration", (testing::source_folder() / "graphs/models/camchain-sim.yaml").string());
    EXPECT_THAT([&] { node.start(); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("cam0 looks 90 degrees")));
}

TEST(FloorTrack, FollowsThreeLanesOverARealWreckFromItsFramesAlone) {
    WRASSE_NEEDS_DATA();
    Harness source{"video.source"};
    source.set("uri", (testing::data_folder() / "wreck/frames").string()).produce();
    Harness node{"survey.trajectory"};
    Time time{};
    for (const Image& image : source.sent<Image>("image")) node.feed("image", image, time += 13s);
    const Trajectory track = node.stop().last<Trajectory>("trajectory");
    EXPECT_EQ(node.metrics().at("lost_frames"), 0);
    EXPECT_FALSE(track.in_metres);
    EXPECT_EQ(track.assumptions.size(), 3);
    // Frames 20 and 71 show one group of amphorae from neighbouring lanes. The way between them is 40 frames long.
    const auto apart = [&](int a, int b) {
        const Point &p = track.fixes[a].pose.position, &q = track.fixes[b].pose.position;
        return std::hypot(p.x - q.x, p.y - q.y);
    };
    EXPECT_GT(apart(20, 42), 4.5);
    EXPECT_LT(apart(20, 71), 0.8);
}

TEST(FloorTrack, KeepsItsMosaicsTilesWithinBounds) {
    const Lens lens{{320, 240}, 1};
    const View view{lens, lens.pinhole({320, 240}, 320)};
    const cv::Mat3b image(240, 320, {10, 200, 30});
    Tiles tiles;
    std::vector<Station> stations;
    for (int i = 0; i < 200; ++i) {
        stations.push_back({0, {looking_down(), {0.3 * i, 0, 0}}, 1, true});
        tiles.offer(i, stations.back(), view, image);
        ASSERT_LE(tiles.bytes(), Tiles::most_bytes);
    }
    const Mosaic mosaic = tiles.lay(view, stations);
    EXPECT_NEAR(mosaic.image.width * mosaic.pixel_side, 0.3 * 199 + 0.82, 0.1);
    EXPECT_EQ(as_mat(mosaic.image).at<cv::Vec3b>(mosaic.image.height / 2, mosaic.image.width - 20), image(0, 0));
}

}  // namespace
}  // namespace wrasse::survey
