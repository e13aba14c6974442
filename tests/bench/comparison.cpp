#include "bench/comparison.hpp"

#include "support/files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ctime>

namespace wrasse::bench {
namespace {

double median(std::vector<double> costs) {
    std::ranges::sort(costs);
    return (costs[(costs.size() - 1) / 2] + costs[costs.size() / 2]) / 2;
}

}  // namespace

double cpu_seconds(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

Comparison::Comparison(std::string name, std::string unit) : name_{std::move(name)}, unit_{std::move(unit)} {
    fmt::print("{:<52} {:<10} {:>10} {:>10} {:>7}\n", name_ + ", " + unit_, "peer", "wrasse", "peer", "ratio");
}

void Comparison::compare(const std::string& label, const Trial& wrasse, const std::vector<Peer>& peers, int rounds) {
    std::vector<double> ours;
    std::vector<std::vector<double>> theirs(peers.size());
    for (int round = 0; round < rounds; ++round) {
        ours.push_back(wrasse());
        for (std::size_t index = 0; index < peers.size(); ++index) theirs[index].push_back(peers[index].trial());
    }
    for (std::size_t index = 0; index < peers.size(); ++index) {
        rows_.push_back({label, peers[index].name, median(ours), median(theirs[index])});
        const Row& row = rows_.back();
        fmt::print("{:<52} {:<10} {:>10.4g} {:>10.4g} {:>6.2f}x\n", row.label, row.peer, row.wrasse_cost, row.peer_cost,
                   row.peer_cost / row.wrasse_cost);
    }
    std::fflush(stdout);
    write_json();
}

void Comparison::write_json() const {
    auto table = nlohmann::ordered_json::array();
    for (const Row& row : rows_) {
        table.push_back({{"case", row.label},
                         {"peer", row.peer},
                         {"ratio", row.peer_cost / row.wrasse_cost},
                         {"wrasse_cost", row.wrasse_cost},
                         {"peer_cost", row.peer_cost},
                         {"unit", unit_}});
    }
    testing::write_file(testing::build_folder() / "bench" / (name_ + ".json"), table.dump(2) + '\n');
}

}  // namespace wrasse::bench
