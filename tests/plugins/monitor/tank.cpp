/// Nodes whose every message is known, for the monitor to show.
#include <wrasse/messages/image.hpp>
#include <wrasse/messages/safety.hpp>
#include <wrasse/messages/sensors.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/messages/topics.hpp>
#include <wrasse/node.hpp>

#include <cmath>

namespace tank {

using namespace wrasse;

constexpr std::uint32_t width = 96;
constexpr std::uint32_t height = 72;

struct Sensors : Node {
    Output<Image> image{this, "view", "Red"};
    Output<Imu> imu{this, "imu", "Heading 90 degrees"};
    Output<Depth> depth{this, "gauge", "The parameter"};
    Output<Health> health{this, "health", "It leaks below 5 m"};
    Output<Permit> permit{this, "permit", "And then surfaces"};
    Param<double> metres{this, "metres", 3.0, between(0, 10), "How <b>deep</b>", adjustable};
    Param<std::string> say{this, "say", "", "A warning for the start", adjustable};
    Param<bool> blind{this, "blind", false, "Whether it sends no images", adjustable};

    void start() override {
        if (!say->empty()) warn(*say);
        set_timer(100ms);
    }

    void tick() override {
        imu.send({.orientation = {.z = std::sqrt(0.5), .w = std::sqrt(0.5)}});
        depth.send({*metres});
        health.send({.link = true, .battery = 0.8, .leak = *metres > 5});
        permit.send({*metres > 5 ? Permit::surface : Permit::go, "wet"});
        if (*blind) return;
        std::vector<std::uint8_t> pixels;
        for (std::uint32_t i = 0; i < width * height; ++i) pixels.insert(pixels.end(), {0, 0, 200});
        image.send({.height = height, .width = width, .encoding = "bgr8", .step = 3 * width, .data = pixels});
    }
};
WRASSE_NODE(Sensors, "tank.sensors", "A camera, an IMU and a depth gauge");

struct Mind : Node {
    Input<Image> image{this, "image", "Any"};
    Output<Topics> topics{this, "topics", "Topic 1 on the left, and 2 on the right"};
    Output<Steering> steering{this, "steering", "Left 2, and down 1"};
    Output<Surprise> surprise{this, "surprise", "A quarter"};
    Output<Summary> summary{this, "summary", "The first frame, and the first of this second"};
    Output<Speed> speed{this, "speed", "A half"};

    std::vector<SummaryMember> members;

    void process() override {
        std::vector<float> x;
        std::vector<float> y;
        std::vector<std::uint8_t> labels;
        for (std::uint32_t i = 0; i < width * height; i += 5) {
            const std::uint32_t row = i / width;
            x.push_back(i % width);
            y.push_back(row);
            labels.push_back(i % width < width / 2 ? 1 : 2);
        }
        topics.send({.words = {.width = width, .height = height, .x = x, .y = y},
                     .labels = labels,
                     .distribution = {0, 0.5, 0.5}});
        steering.send({.yaw = {0, 0, 0, 0, 0, 1, 0}, .pitch = {0, 0, 1, 0, 0, 0, 0}});
        surprise.send({.q = 0.25});
        speed.send({0.5});

        const SummaryMember newest{observed().count(), {0, 0.5, 0.5}};
        if (members.size() < 2) members.push_back(newest);
        if (observed() - Time{members.back().time} >= 1s) members.back() = newest;
        summary.send({.members = members});
    }
};
WRASSE_NODE(Mind, "tank.mind", "Finds the same in every image");

struct Diary : Node {
    static constexpr Role role = Role::observer;

    Input<Depth> depth{this, "depth", "Any"};

    void process() override {
        if (depth->depth > 5) throw std::runtime_error{"the <i>ink</i> has run"};
    }
};
WRASSE_NODE(Diary, "tank.diary", "Fails below 5 m");

}  // namespace tank
