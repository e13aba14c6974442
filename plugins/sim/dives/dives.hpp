/// What `wrasse dagger` and `wrasse trials` share: many simulated dives, each in its own water.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace wrasse::sim {

using Words = std::vector<std::string>;
using Metrics = std::map<std::string, double>;

/// `wrasse dagger` takes its reefs from this seed up, and `wrasse trials` by default from below it.
inline constexpr std::uint64_t first_training_reef = 1'000'000;

struct Dive {
    std::string graph;
    std::uint64_t reef = 0;
    int seconds = 0;
    Words settings{};  ///< Each NODE.PARAM=VALUE
    std::filesystem::path folder{};
};

/// From `low` to `high`, evenly spread over any run of consecutive reefs. Each `trait`, 0 to 3, is independent.
double varied(std::uint64_t reef, int trait, double low, double high);

/// The settings of the node `camera` that give a reef its water: traits 0 and 1.
Words water_of(std::uint64_t reef, std::string_view camera = "camera");

/// Runs the `wrasse` beside this program, and throws if it fails.
void call_wrasse(Words arguments);

/// Makes each dive whose folder does not exist yet, `threads` at a time. A folder appears only when its dive is whole.
std::vector<Metrics> make_dives(const std::vector<Dive>& dives, int threads);

}  // namespace wrasse::sim
