#include "camera/camera.hpp"
#include "poses.hpp"

#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/sensors.hpp>

#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

namespace wrasse::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr ivec2 size{160, 120};
constexpr dvec3 over_coral{3, 0, -3.3};

struct Picture {
    std::vector<std::uint8_t> bgr = std::vector<std::uint8_t>(3 * size.x * size.y);
    std::vector<float> depth = std::vector<float>(size.x * size.y);
    std::vector<std::uint8_t> classes = std::vector<std::uint8_t>(size.x * size.y);

    Picture(const Camera::Settings& settings, const Placing& body, double time = 0) {
        Camera{0, settings}.render(body, time, {bgr, depth, classes});
    }
    bool operator==(const Picture&) const = default;

    double mean(int channel) const {
        double sum = 0;
        for (std::size_t i = channel; i < bgr.size(); i += 3) sum += bgr[i];
        return sum / depth.size();
    }
    /// Of green, between neighbouring pixels.
    double contrast() const {
        double sum = 0;
        for (std::size_t i = 4; i < bgr.size(); i += 3) sum += std::abs(bgr[i] - bgr[i - 3]);
        return sum / depth.size();
    }
};

TEST(Camera, DrawsTheSameBytesOnAnyNumberOfThreadsWhereverItHasBeen) {
    const tbb::global_control allow{tbb::global_control::max_allowed_parallelism, 8};
    const Camera::Settings settings{.mount = Mount::left, .samples = 2};
    const Picture alone = tbb::task_arena{1}.execute([&] { return Picture{settings, level(over_coral)}; });
    tbb::task_arena{8}.execute([&] {
        const auto reef = Reef::shared(0);
        reef->around({17, 9, -4});
        EXPECT_TRUE(alone == Picture(settings, level(over_coral)));
    });
}

TEST(Camera, ShowsNoSeamWhenTheVehicleCrossesToAnotherTile) {
    const auto reef = Reef::shared(0);
    const Camera::Settings settings{.mount = Mount::oblique};
    const Picture before{settings, level({Tile::side / 2 - 1e-6, 0, -3.3})};
    const Picture after{settings, level({Tile::side / 2 + 1e-6, 0, -3.3})};
    int changed = 0;
    for (std::size_t i = 0; i < before.bgr.size(); ++i) changed += std::abs(before.bgr[i] - after.bgr[i]) > 2 ? 1 : 0;
    EXPECT_LT(changed, 50);
}

TEST(Camera, GivesDepthsThatPutTheSandWhereItIs) {
    const auto reef = Reef::shared(0);
    const dvec2 place = bare_sand(*reef);
    const Picture picture{{.mount = Mount::down}, level({place, -3.4})};
    const double focal = size.x / 2.0 / std::tan(53.5 * turn / 360);
    int sand = 0;
    for (int i = 0; i < size.x * size.y; i += 7) {
        if (Class{picture.classes[i]} != Class::sand) continue;
        ++sand;
        // The top of the picture is ahead, and its left is the vehicle's left.
        const dvec2 slope = (dvec2{size.y, size.x} / 2.0 - 0.5 - dvec2{i / size.x, i % size.x}) / focal;
        const dvec2 seen = place + dvec2{-0.27, 0} + slope * double{picture.depth[i]};
        ASSERT_NEAR(-3.4625 - picture.depth[i], reef->layout().floor().at(seen).z, 0.004);
    }
    EXPECT_GT(sand, 2500);
}

TEST(Camera, PairHasTheDisparityOfItsBaseline) {
    const auto reef = Reef::shared(0);
    const Placing body = level({3, 0, -3.9});
    const Picture left{{.mount = Mount::left}, body};
    const Picture right{{.mount = Mount::right}, body};
    const auto mismatch = [&](double baseline) {
        double sum = 0;
        for (int i = size.x * size.y * 2 / 3; i < size.x * size.y; ++i) {
            const long disparity = std::lround(baseline * size.x / 2 / half_view.x / left.depth[i]);
            if (i % size.x >= 40) sum += std::abs(left.bgr[3 * i + 1] - right.bgr[3 * (i - disparity) + 1]);
        }
        return sum;
    };
    EXPECT_LT(mismatch(0.1), 0.8 * mismatch(0.07));
    EXPECT_LT(mismatch(0.1), 0.8 * mismatch(0.13));
}

TEST(Camera, SeesTheSurfaceAboveAndOpenWaterAhead) {
    const Picture picture{{.mount = Mount::left}, level({0, 0, -2})};
    EXPECT_EQ(Class{picture.classes[size.x / 2]}, Class::surface);
    EXPECT_EQ(Class{picture.classes[size.x * (size.y + 1) / 2]}, Class::water);
    EXPECT_EQ(picture.depth[size.x / 2], INFINITY);
    EXPECT_TRUE(is_solid(Class{picture.classes.back()}));
}

TEST(Camera, LosesRedWithDistanceAndContrastWithTurbidity) {
    const auto reef = Reef::shared(0);
    const Picture near{{}, level(over_coral)};
    const Picture far{{}, level({3, 0, -0.5})};
    EXPECT_LT(far.mean(2) / far.mean(0), 0.6 * near.mean(2) / near.mean(0));
    EXPECT_LT(Picture({.turbidity = 6}, level(over_coral)).contrast(), 0.7 * near.contrast());
}

TEST(Camera, ShowsLightAndParticlesThatLeaveTheTruthAlone) {
    const auto reef = Reef::shared(0);
    const Picture clear{{.particles = 0}, level(over_coral)};
    const Picture specked{{.particles = 200}, level(over_coral)};
    EXPECT_NE(clear.bgr, specked.bgr);
    EXPECT_EQ(clear.depth, specked.depth);

    std::vector<double> brightness;
    for (int time = 0; time < 300; time += 30) brightness.push_back(Picture{{}, level(over_coral), 1.0 * time}.mean(1));
    EXPECT_GT(std::ranges::max(brightness), 1.05 * std::ranges::min(brightness));
}

TEST(CameraNode, SendsFramesAtItsRateWithThePosesTime) {
    Harness node{"sim.camera"};
    node.set("width", 32).set("rate_hz", 2.0);
    for (int i = 1; i <= 50; ++i) node.feed("truth", swimming(over_coral), i * 20ms);
    EXPECT_EQ(node.times("image"), (std::vector<Time>{20ms, 500ms, 1s}));
    EXPECT_EQ(node.last<Frame>("frame").index, 2);
    EXPECT_EQ(channels(node.last<Image>("image")), 3);
    EXPECT_EQ(node.last<Image>("classes").height, 24);
    EXPECT_EQ(node.last<Image>("depth").step, 128);
}

TEST(CameraNode, NamesWhatIsWrong) {
    EXPECT_THAT([] { Harness{"sim.camera"}.set("width", 30).start(); },
                ThrowsMessage<std::runtime_error>(HasSubstr("multiple of 4")));
    EXPECT_THAT([] { Harness{"sim.camera"}.feed("truth", swimming(over_coral, NAN)); },
                ThrowsMessage<std::runtime_error>(HasSubstr("attitude")));
}

TEST(Altimeter, MeasuresTheHeightOverSandAndNothingWhenOutOfRange) {
    const auto reef = Reef::shared(0);
    const dvec2 place = bare_sand(*reef);
    Harness node{"sim.altimeter"};
    node.feed("truth", swimming({place, top_at(*reef, place) + 1}));
    EXPECT_NEAR(node.last<Range>("altitude").range, 1, 0.04);
    node.feed("truth", swimming({place, 20}), 1s);
    EXPECT_EQ(node.last<Range>("altitude").range, INFINITY);
}

}  // namespace
}  // namespace wrasse::sim
