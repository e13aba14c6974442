#include <wrasse/messages/image.hpp>
#include <wrasse/node.hpp>

namespace wrasse::basics {

struct Throttle : Node {
    Input<Image> input{this, "image", "Images at any rate"};
    Output<Image> output{this, "image", "The first image of each period"};
    Param<double> rate{this, "rate_hz", 5.0, between(0.001, 1000), "Periods a second"};

    std::int64_t last_period = -1;

    void process() override {
        const std::int64_t period = observed() / from_seconds(1 / *rate);
        if (std::exchange(last_period, period) != period) output.send(*input);
    }
};
WRASSE_NODE(Throttle, "basics.throttle", "Thins a stream of images to a lower rate");

}  // namespace wrasse::basics
