#include "fuzzer.hpp"

#include "mission/course.hpp"

#include <cmath>

namespace wrasse::fuzz {

static void read_legs(std::string_view bytes) {
    for (const mission::Leg& leg : mission::read_course(as_file(bytes, "input.course"))) {
        insist(leg.duration.has_value() != leg.length.has_value(), "a leg ends in one way");
        for (const auto& number : {leg.heading, leg.depth, leg.speed, leg.duration, leg.length}) {
            insist(std::isfinite(number.value_or(0)), "a leg's numbers are finite");
        }
    }
}

Fuzzer course_fuzzer() {
    return {read_legs,
            {"version 1\nheading 90 deg, depth 4 m, for 60 s; speed 0.5, for 20m # home\r\n"},
            "heading depth speed for deg ° rad min km nan inf 1e9 +- \xEF\xBB\xBF"};
}

}  // namespace wrasse::fuzz
