#pragma once

#include "support/program.hpp"

#include <nlohmann/json.hpp>

namespace wrasse::testing {

/// A shipped graph, run to its end as a user runs it.
class Dive {
public:
    Dive(const std::string& graph, int seed, std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"run", graph, "--seed", std::to_string(seed), "--out", "dive"});
        const Exit exit = run_wrasse(options, folder_.path());
        if (exit.status != 0) throw std::runtime_error{exit.err};
        metrics_ = nlohmann::json::parse(file("metrics.json"));
    }

    std::string file(const std::string& name) const { return read_file(folder_ / "dive" / name); }
    double operator[](const std::string& metric) const { return metrics_.at(metric); }

private:
    TemporaryFolder folder_;
    nlohmann::json metrics_;
};

}  // namespace wrasse::testing
