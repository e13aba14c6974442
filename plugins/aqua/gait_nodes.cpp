#include "hover_gait.hpp"
#include "stock.hpp"

#include <wrasse/cdr.hpp>
#include <wrasse/node.hpp>

namespace wrasse::aqua {

struct GaitState {
    std::uint32_t version = 1;
    PerFlipper offset{};
};
WRASSE_MESSAGE(GaitState, "wrasse_msgs/AquaGaitState", "Where the flippers stand", version, offset);

namespace {

/// Within what the flippers can give; nothing if it is not finite.
std::optional<BodyCommand> feasible(BodyCommand body) {
    for (double* value : {&body.surge, &body.heave, &body.roll, &body.pitch, &body.yaw, &body.speed}) {
        if (!std::isfinite(*value)) return {};
        *value = std::clamp(*value, -max_thrust, max_thrust);
    }
    return body;
}

}  // namespace

template <FlipperCommand (*gait)(const BodyCommand&, const PerFlipper&, double)>
struct GaitNode : Node {
    static constexpr bool control = true;
    static constexpr Time period = 20ms;

    Input<BodyCommand> command{this, "command", "The efforts to give, at about 50 Hz"};
    Output<FlipperCommand> flippers{this, "flippers", "Each flipper's offset, amplitude, frequency and phase"};
    Param<double> max_age{this, "max_age_s", 0.2, between(0.03, 2), "The flippers park when the command is older"};

    GaitState state;
    Time expiry{};
    Time last_sent{};
    bool parked = false;

    void start() override {
        last_sent = now();
        expiry = now() + from_seconds(*max_age);
        set_timer(period);
    }

    void process() override {
        const std::optional<BodyCommand> body = feasible(*command);
        expiry = body ? std::min(command.time(), now()) + from_seconds(*max_age) : Time::min();
        if (!body) return park("is not finite");
        if (now() > expiry) return park("is stale");
        parked = false;
        send(gait(*body, state.offset, elapsed()));
    }

    void tick() override {
        if (now() > expiry && now() > last_sent) park("is stale");
    }

    /// No message follows, so this one names the parked posture outright and leaves the slewing to the motors.
    void stop() override { send(parking_gait(state.offset, 1)); }

    Bytes save() const override { return cdr::encode(state); }

    void restore(std::span<const std::byte> bytes) override {
        if (bytes.empty()) return;
        const auto saved = cdr::decode<GaitState>(bytes);
        if (saved.version != state.version) throw std::runtime_error{"the state is from another version of the node"};
        state = saved;
    }

private:
    double elapsed() const { return to_seconds(std::clamp(now() - last_sent, Time{1}, 3 * period)); }

    void park(const std::string& reason) {
        if (!std::exchange(parked, true)) warn("the command " + reason + "; the flippers park until a good one comes");
        send(parking_gait(state.offset, elapsed()));
    }

    void send(const FlipperCommand& next) {
        state.offset = next.offset;
        last_sent = now();
        flippers.send(next, last_sent);
    }
};

using HoverGaitNode = GaitNode<hover_gait>;
WRASSE_NODE(HoverGaitNode, "aqua.gait", "Turns body commands into the strokes of Aqua's six flippers");

using StockGaitNode = GaitNode<stock_gait>;
WRASSE_NODE(StockGaitNode, "aqua.stock_gait", "The hover gait that comes with the robot, which never pushes backward");

}  // namespace wrasse::aqua
