/// Graphs of probes for property tests.
#pragma once

#include <fmt/format.h>
#include <rapidcheck.h>

namespace wrasse::testing {

inline int below(int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); }

template <class T>
T any_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
}

/// The periods and delays are multiples of one another, so that many events fall on the same instant.
inline std::string random_nodes() {
    const int sources = below(4);
    const int count = sources + 1 + below(7);
    std::vector<std::string> nodes;
    nodes.reserve(count);
    for (int node = 0; node < sources; ++node) {
        nodes.push_back(fmt::format(
            R"("n{}": {{"type": "probe.counter", "params": {{"count": {}, "period": {}, "loss": {}, "pace": "{}"}}}})",
            node, below(30), any_of({0.05, 0.1, 0.3}), any_of({0.0, 0.2}), any_of({"computed", "blocking"})));
    }
    for (int node = sources; node < count; ++node) {
        std::vector<std::string> inputs;
        for (const char* input : {"a", "b", "left", "right", "latest"}) {
            if (below(2) == 0) continue;
            const int sender = below(3) == 0 || node == 0 ? below(count) : below(node);
            const std::string feedback =
                sender < node ? "" : fmt::format(R"(, "feedback": true, "delay_s": {})", any_of({1e-9, 0.05, 0.25}));
            inputs.push_back(fmt::format(R"("{}": {{"from": "n{}.out", "queue": {}{}}})", input, sender,
                                         any_of({1, 2, 8}), feedback));
        }
        nodes.push_back(fmt::format(R"("n{}": {{"type": "{}", "in": {{{}}},
            "params": {{"period": {}, "slices": {}, "loss": {}, "max_hops": 4}}}})",
                                    node, any_of({"probe.mixer", "probe.controller"}), fmt::join(inputs, ", "),
                                    any_of({0.0, 0.0, 0.1, 0.35}), below(3), any_of({0.0, 0.3})));
    }
    return fmt::format("{}", fmt::join(nodes, ",\n"));
}

}  // namespace wrasse::testing
