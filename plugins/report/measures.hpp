#pragma once

#include <wrasse/messages/score.hpp>

#include <optional>
#include <string_view>

namespace wrasse::report {

inline std::optional<double> measure(const Score& score, std::string_view name) {
    for (const Measure& each : score.measures) {
        if (each.name == name) return each.value;
    }
    return {};
}

}  // namespace wrasse::report
