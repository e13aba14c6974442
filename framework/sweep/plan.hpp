/// Every run of a sweep. It is kept beside the runs, which can then be gathered without the sweep's file or its
/// plugins.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace wrasse::sweep {

/// A named variant at one point of the grid.
struct Variant {
    std::string label;
    std::vector<std::string> cells{};  ///< One for each of the plan's columns
    std::string description{};
    std::string changes{};     ///< For people
    std::size_t baseline = 0;  ///< The variant that it is compared with, which may be itself
};

struct Metric {
    std::string name;
    std::string meaning{};
};

struct Plan {
    /// Indices into `variants`, `inputs` and `seeds`.
    struct Run {
        std::size_t variant;
        std::size_t input;
        std::size_t seed;
    };

    std::string name{};
    std::string description{};
    std::vector<std::string> columns{};
    std::vector<Variant> variants{};
    std::vector<std::string> inputs{};  ///< One with no name, if the sweep lists none
    std::vector<std::uint64_t> seeds{};
    std::vector<Metric> metrics{};  ///< Those to compare; all, if there are none
    /// A folder's name for each variant on each input. It ends in a fingerprint of all that decides the results.
    std::vector<std::string> conditions{};

    /// The variants of one input and seed are neighbours, so a shard, or a sweep cut short, has whole pairs.
    std::size_t index(const Run& run) const { return run.seed * conditions.size() + condition(run); }
    std::size_t condition(const Run& run) const { return run.input * variants.size() + run.variant; }
    Run run(std::size_t index) const {
        return {index % variants.size(), index % conditions.size() / variants.size(), index / conditions.size()};
    }
    std::size_t size() const { return conditions.size() * seeds.size(); }

    /// Of a run, within the sweep's folder.
    std::filesystem::path folder(std::size_t index) const;
    /// Such as "topics.count=8 on wreck, seed 3".
    std::string title(std::size_t index) const;
};

std::string write_plan(const Plan& plan);
/// Throws WrongCall if the file is not one that write_plan() made.
Plan read_plan(const std::filesystem::path& file);

}  // namespace wrasse::sweep
