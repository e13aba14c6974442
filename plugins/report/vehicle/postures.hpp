#pragma once

#include <wrasse/messages/control.hpp>

#include <array>
#include <string>

namespace wrasse::report {

/// Where Aqua's flippers pointed when it hovered, swam slowly and swam fast (Fig. 6).
class Postures {
public:
    /// `v` is the speed asked for, 0 to 1. Samples come at a steady rate.
    void add(const FlipperCommand& command, double v);

    /// Markup: the robot from the side at each speed, or nothing if there were no samples.
    std::string drawings() const;

private:
    static constexpr int directions = 24;
    /// How often a pair of flippers had each offset, from trailing round by pointing down.
    using Rose = std::array<double, directions>;

    struct Pace {
        std::array<Rose, 3> pairs{};  ///< Front, middle and rear.
        double samples = 0;
    };

    std::array<Pace, 3> paces_{};
};

}  // namespace wrasse::report
