/// Sweep files, and after a `%` the plan that a sweep keeps beside its runs.
#include "fuzzer.hpp"

#include "sweep/design.hpp"
#include "sweep/plan.hpp"

namespace wrasse::fuzz {

static void read_sweep(std::string_view bytes) {
    if (bytes.starts_with('%')) {
        const sweep::Plan plan = sweep::read_plan(as_file(bytes.substr(1), "plan.json"));
        insist(!plan.title(plan.size() - 1).empty(), "a plan has its last run");
        return;
    }
    Faults faults;
    const sweep::Design design = sweep::read_design(as_file(bytes, "sweep.json"), faults);
    faults.throw_if_any();
    insist(!design.seeds.empty() && design.timeout > Time{}, "a sweep has seeds, and time to run");
}

Fuzzer sweep_fuzzer() {
    const sweep::Plan plan{
        .variants = {{"a"}}, .inputs = {""}, .seeds = {1, 2}, .metrics = {{"m"}}, .conditions = {"c"}};
    return {read_sweep,
            {R"({"version": 1, "graph": "g", "for": "90s", "timeout": "2min", "swap": {"a": "b.c"}, "set": {"a.d": [1]},
"variants": {"v": {"set": {"a.e": true}, "description": ""}}, "baseline": "v", "seeds": {"first": 1, "count": 3}})",
             R"({"version": 1, "grid": {"set": {"a.b": [1, 2.5]}, "swap": {"a": ["c"]}}, "inputs": ["x/", "y#/t"],
"input_parameter": "a.uri", "seeds": [4, 5], "metrics": ["a.m"]})",
             R"({"version": 1, "inputs": {"x": {"for": 5, "graph": "g"}}, "metrics": {"a.m": "what it means"}})",
             '%' + sweep::write_plan(plan)},
            R"(null false 1e999 1e-99 -1 9007199254740993 nan inf ms h "nodes" [] {} // ../)"};
}

}  // namespace wrasse::fuzz
