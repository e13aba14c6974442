#include <wrasse/messages/control.hpp>
#include <wrasse/messages/steering.hpp>
#include <wrasse/node.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace wrasse::bench {

/// Follows each image down the control chain: its news passes to the first message that the next stage makes after it.
struct Reaction : Node {
    static constexpr bool control = true;
    static constexpr Time settling = 3s;

    Input<Steering> steering{this, "steering", "With the image's time"};
    Input<Target> wanted{this, "wanted", "The mission's target"};
    Input<Target> allowed{this, "allowed", "The supervisor's"};
    Input<FlipperCommand> flippers{this, "flippers", "What goes to the driver"};

    struct News {
        Time seen;     ///< By the camera
        Time arrived;  ///< At this stage
    };

    std::array<std::optional<News>, 3> stages;
    std::vector<Time> delays;

    void process() override {
        if (steering && !stages[0] && observed() > settling) stages[0] = {observed(), now()};
        if (wanted && !stages[1]) stages[1] = take(stages[0]);
        if (allowed && !stages[2]) stages[2] = take(stages[1]);
        if (const auto news = flippers ? take(stages[2]) : std::nullopt) delays.push_back(now() - news->seen);
    }

    void stop() override {
        std::ranges::sort(delays);
        metric("median_s", to_seconds(delays.at(delays.size() / 2)));
        metric("p99_s", to_seconds(delays.at(delays.size() * 99 / 100)));
    }

private:
    std::optional<News> take(std::optional<News>& stage) const {
        if (!stage || observed() < stage->arrived) return {};
        return News{std::exchange(stage, {})->seen, observed()};
    }
};
WRASSE_NODE(Reaction, "bench.reaction", "Measures the time from an image to the flippers' answer");

}  // namespace wrasse::bench
