#pragma once

#include "watch.hpp"

#include <vector>

namespace wrasse::safety {

struct Verdict {
    Action action = Action::stop;
    std::string reason{};
    Target target{};
    double v = 0;
    std::vector<std::string> warnings{};
    std::vector<std::string> notes{};
};

/// Decides, from the operator's arming and the faults found, what a vehicle may do.
class Supervisor {
public:
    struct Settings {
        PerFault<Action> answers;
        bool floats;  ///< If not, the vehicle must keep swimming to stay up
        double surface_depth;
        double submerged_depth;
        Time max_hold;
        Time max_idle;
        Time max_mission;
    };

    /// The mission begins when both are met.
    struct Trigger {
        Time delay{};
        double depth = 0;
    };

    /// For about this long, faults stand only because a run is starting.
    static constexpr Time start_up = std::chrono::seconds{3};

    explicit Supervisor(const Settings& settings) : settings_{settings} {}

    /// Throws, and changes nothing, if the vehicle is not ready or its mission is under way.
    void arm(const Trigger& trigger, Time now);
    /// Stops the vehicle, wherever it is.
    void disarm();
    Verdict step(Findings findings, Time now);

    bool armed() const { return phase_ != Phase::disarmed; }
    bool submerged() const { return here_.depth > settings_.submerged_depth; }
    /// How many faults stand that are not ignored.
    int hindrances() const;
    /// How many faults have been acted on.
    int faults() const { return faults_; }
    /// A warning for each fault that stands in the way of arming, has stood for `patience`, and has had none.
    std::vector<std::string> complaints(Time patience);

private:
    enum class Phase : std::uint8_t { disarmed, waiting, under_way };

    /// A fault, from its onset until it has been gone for a while.
    struct Episode {
        std::string cause;
        Time onset;
        Time last_seen;
        bool said = false;
    };

    void add_overruns(Findings& findings);
    void track(const PerFault<std::string>& causes);
    void advance(const Findings& findings, Verdict& verdict);
    void begin_mission(Verdict& verdict);
    void answer(const Findings& findings, Verdict& verdict);
    bool stands(std::size_t fault) const;
    /// Whether a vehicle that waits for its trigger would be lost by waiting on.
    bool stranded() const;
    bool worth_a_line(std::size_t fault);
    std::string stamped(std::string_view text) const;

    Settings settings_;
    Time now_ = Time::min();
    Phase phase_ = Phase::disarmed;
    Trigger trigger_;
    Time armed_at_{};
    Time mission_start_{};
    Time last_moving_{};  ///< When the mission last asked for speed, or was not in command
    Time last_not_holding_{};
    Time last_depth_{};
    std::optional<Time> first_depth_;
    bool attended_ = false;  ///< An operator has armed or disarmed it

    PerFault<std::optional<Episode>> episodes_;
    PerFault<int> mentions_{};
    int faults_ = 0;

    Action action_ = Action::stop;
    Action latched_ = Action::go;
    std::string latched_reason_;
    Target here_;    ///< The last heading and depth known
    Target refuge_;  ///< Where the mission was last in command
};

}  // namespace wrasse::safety
