/// Graph files, checked against the probes. After a line of `%` come a subgraph, and after another the overrides.
#include "fuzzer.hpp"

#include "graph/document.hpp"
#include "graph/resolve.hpp"
#include "graph/resolved.hpp"

#include <algorithm>
#include <sstream>

namespace wrasse::fuzz {

static bool includes_from_elsewhere(const Value& value) {
    if (value.key == "graph" && value.text() != nullptr && value.text()->find('/') != std::string::npos) return true;
    return std::ranges::any_of(value.items, includes_from_elsewhere);
}

static void check_graph(std::string_view bytes) {
    static Catalogue catalogue{{testing::build_folder() / "tests/probes/probe"}};
    for (const char* name : {"graph.json", "part.json"}) {
        const std::string text{bytes.substr(0, bytes.find("\n%\n"))};
        bytes.remove_prefix(std::min(bytes.size(), text.size() + 3));
        Faults ignored;
        const std::optional<Value> document = parse_document(text, name, ignored);
        if (document && includes_from_elsewhere(*document)) return;
        as_file(text, name);
    }
    Overrides overrides;
    std::istringstream lines{std::string{bytes}};
    for (std::string option, argument; lines >> option >> argument;) {
        if (option == "swap" && argument.find('/', argument.find('=')) != std::string::npos) return;
        (option == "swap"  ? overrides.swaps
         : option == "set" ? overrides.sets
                           : overrides.isolated)
            .push_back(argument);
    }

    const Json resolved = write_resolved(resolve("graph.json", overrides, catalogue));
    try {
        resolve_again(to_text(resolved), "resolved", {}, catalogue);
    } catch (const WrongGraph& wrong) {
        insist(false, fmt::format("a graph that ran can be replayed, but {}", wrong.what()).c_str());
    }
}

Fuzzer graph_fuzzer() {
    const std::string part = R"(
%
{"version": 1, "inputs": {"in": ""}, "outputs": {"out": "r.out"}, "nodes": {
"r": {"type": "probe.relay", "in": {"in": "inputs.in"}}}}
%
)";
    return {check_graph,
            {R"({"version": 1, "nodes": {"c": {"type": "probe.counter", "params": {"times": [1, 2.5]}}, // a source
"p": {"graph": "part.json", "in": {"in": {"from": "c.out", "queue": 3}}, "params": {"r.add": 1}}}})" +
                 part + "set p/r.wavers=true set c.times=[3,4] swap r=probe.stranger isolate p",
             R"({"version": 1, "record": true, "nodes": {"m": {"type": "probe.mixer", "match_tolerance_s": 0.1, "in": {
"a": {"from": "n.out", "feedback": true, "delay_s": 1}, "latest": {"from": "m.out", "feedback": true, "max_age_s": 2}}},
"n": {"type": "probe.relay", "on_error": "skip", "in": {"in": {"from": "m.out", "policy": "wait"}}}}})" +
                 part + "swap n=part.json",
             R"({"version": 1, "hosts": {"a": "a.invalid"}, "network": {"domain": 3, "security": "keys"}, "nodes": {
"o": {"type": "probe.options", "host": "a", "isolate": true, "deadline_s": 1, "memory_mb": 9, "record": false,
"params": {"name": "é", "flag": true, "low": 2, "gain": 1e3, "colour": "green", "file": "~/f"}}}})",
             R"({"version": 1, "nodes": {"c": {"type": "probe.counter"},
"s": {"type": "probe.supervisor", "in": {"in": "c.out"}}, "a": {"type": "probe.actuator", "in": {"in": "s.out"}}}})"},
            R"("description":"", "graph":"graph.json" "inputs.in" "p.out" "left" "right" "b" "speed" "other" driver )"
            R"(observer controller "drop_newest" "restart" null false 1e-9 1e999 -1 9223372036854775808 \u0000 nan )"
            R"(/* */ [] {} :// ../)"};
}

}  // namespace wrasse::fuzz
