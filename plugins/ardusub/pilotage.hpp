#pragma once

#include "helm.hpp"
#include "telemetry.hpp"

namespace wrasse::ardusub {

/// The supervisor's newest word.
struct Orders {
    std::uint8_t action = Permit::stop;
    Target target{};
    double v = 0;
    Time expiry = long_ago;  ///< The dead-man timer
};

/// Decides when the vehicle may be commanded, and says all that is said to it. It does no input or output.
///
/// A permit begins a spell of command. The pilot can end it, and after that only a `stop` and a new permit begin
/// another.
class Pilotage {
public:
    static constexpr Time period = 50ms;

    struct Settings {
        Telemetry::Settings telemetry{};
        Helm::Settings helm{};
        bool arm = false;
        bool set_mode = false;
        bool attitude_targets = false;
    };

    explicit Pilotage(const Settings& settings);

    Telemetry& telemetry() { return telemetry_; }
    void order(const Orders& orders);
    /// Call once a `period`. Returns what to send.
    Messages step(Time now);
    /// Whether the vehicle is still to be told to stop.
    bool is_under_way() const { return helm_ || farewells_ > 0; }
    Health health(Time now) const;

private:
    enum class Phase { idle, preparing, commanding, refused, yielded };

    void prepare(Time now);
    void watch_pilot();
    void give_up(Phase phase, const std::string& reason);
    bool can_steer(Time now) const;
    void steer(Time now);
    void watch_stick(std::int16_t forward, Time now);
    void let_go();
    void say_farewell(Time now);
    void send_sticks(std::int16_t forward, std::int16_t yaw);
    void send_depth(double depth, Time now);
    void send_attitude(const Quaternion& attitude, Time now);

    Settings settings_;
    Telemetry telemetry_;
    /// Speaks under the ground station's id.
    Speaker station_;
    /// Beats under another id while nothing is commanded, so as not to hide the loss of the real ground station.
    Speaker bystander_;
    Interval beating_{500ms};
    Interval requesting_{1s};
    Orders orders_;
    Phase phase_ = Phase::idle;
    std::string reason_;
    Time permitted_{};
    std::uint64_t interventions_ = 0;
    bool had_mode_ = false;
    bool must_disarm_ = false;
    /// Present while sticks are being sent.
    std::optional<Helm> helm_;
    int farewells_ = 0;
    /// When we last sent little or no forward stick.
    Time eased_ = long_ago;
    bool said_contested_ = false;
};

}  // namespace wrasse::ardusub
