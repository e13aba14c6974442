#include <wrasse/harness.hpp>
#include <wrasse/messages/image.hpp>
#include <wrasse/test.hpp>

#include <cmath>

using namespace wrasse;

namespace {

/// A ramp from black to white, seen through water that passes `passed` of each channel and adds `veil`.
Image ramp(std::array<double, 3> passed, std::array<double, 3> veil) {
    std::vector<std::uint8_t> pixels;
    for (int grey = 0; grey < 256; ++grey) {
        for (int channel = 0; channel < 3; ++channel)
            pixels.push_back(std::lround(passed[channel] * grey + veil[channel]));
    }
    return {.height = 1, .width = 256, .encoding = "bgr8", .step = 3 * 256, .data = pixels};
}

const Image blue_water = ramp({0.5, 0.4, 0.1}, {110, 70, 5});
const Image green_water = ramp({0.3, 0.5, 0.1}, {30, 110, 20});

int pixel(const Harness& node, int x, int channel) { return node.last<Image>("image").row(0)[3 * x + channel]; }

}  // namespace

WRASSE_TEST(grey_comes_out_grey_through_blue_or_green_water) {
    for (const Image& seen : {blue_water, green_water}) {
        Harness node{"colour.correct"};
        node.feed("image", seen);
        for (const int x : {20, 128, 235}) {
            WRASSE_EXPECT_NEAR(pixel(node, x, 0), pixel(node, x, 1), 6);
            WRASSE_EXPECT_NEAR(pixel(node, x, 2), pixel(node, x, 1), 6);
        }
        WRASSE_EXPECT(pixel(node, 235, 2) - pixel(node, 20, 2) > 120);
    }
}

WRASSE_TEST(open_water_is_not_stretched_into_noise) {
    Harness node{"colour.correct"};
    node.feed("image", ramp({0.01, 0.01, 0}, {150, 100, 0}));
    WRASSE_EXPECT(pixel(node, 255, 0) - pixel(node, 0, 0) <= 4 * 3);
}

WRASSE_TEST(one_odd_frame_makes_no_flicker) {
    Harness node{"colour.correct"};
    const int before = pixel(node.feed("image", blue_water), 128, 0);
    node.feed("image", green_water, 33ms).feed("image", blue_water, 66ms);
    WRASSE_EXPECT_NEAR(pixel(node, 128, 0), before, 3);
}
