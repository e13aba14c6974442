/// Times Wrasse against its peers.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace wrasse::bench {

/// The CPU time of all this process's threads while `work` runs.
double cpu_seconds(const std::function<void()>& work);

/// Does the work once, and returns its cost in the comparison's unit: lower is better.
using Trial = std::function<double()>;

struct Peer {
    std::string name;
    Trial trial;
};

/// Prints a table as it goes, and keeps bench/NAME.json of the build folder up to date.
class Comparison {
public:
    Comparison(std::string name, std::string unit);

    /// Runs Wrasse and each peer in turn, `rounds` times, and compares the medians.
    void compare(const std::string& label, const Trial& wrasse, const std::vector<Peer>& peers, int rounds = 5);

private:
    struct Row {
        std::string label;
        std::string peer;
        double wrasse_cost;
        double peer_cost;
    };

    void write_json() const;

    std::string name_;
    std::string unit_;
    std::vector<Row> rows_;
};

}  // namespace wrasse::bench
