#include "speed_law.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/messages/speed.hpp>
#include <wrasse/messages/summary.hpp>
#include <wrasse/node.hpp>

#include <cmath>

namespace wrasse::speed {

struct State {
    std::uint32_t version = 1;
    StallGuard guard{};
};
WRASSE_MESSAGE(State, "wrasse_speed/State", "All of speed.from_surprise", version, guard);

struct FromSurprise : Node {
    Input<Surprise> surprise{this, "surprise", "Normalised surprise of the newest frame"};
    Output<Speed> speed{this, "speed", "Forward speed, 0 to 1"};

    Param<double> gamma{this, "gamma", 10.0, above(0), "How sharply speed falls with surprise", adjustable};
    Param<double> patience{this, "patience_s", 30.0, above(0), "The longest stay below half speed", adjustable};

    StallGuard guard;
    std::size_t invalid = 0;

    void process() override {
        if (!std::isfinite(surprise->q)) {
            if (invalid++ == 0) warn("q is not a finite number, so the speed is 0: check the node that sends surprise");
            guard = {};
            speed.send({0});
            return;
        }
        speed.send({guard.limit(speed_for(surprise->q, *gamma), observed(), from_seconds(*patience))});
    }

    Bytes save() const override { return cdr::encode(State{.guard = guard}); }

    void restore(std::span<const std::byte> bytes) override {
        const auto state = cdr::decode<State>(bytes);
        if (state.version != State{}.version) throw std::runtime_error("the state is from another version of the node");
        guard = state.guard;
    }

    void stop() override { metric("invalid_surprises", static_cast<double>(invalid)); }
};
WRASSE_NODE(FromSurprise, "speed.from_surprise", "Slows the vehicle over what it has not seen before");

}  // namespace wrasse::speed
