#include "sweep/design.hpp"

#include "graph/document.hpp"
#include "graph/duration.hpp"
#include "graph/settings.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace wrasse::sweep {
namespace {

constexpr std::int64_t design_version = 1;
/// Beyond it a JSON number may not be exact.
constexpr double max_seed = 0x1p53;

class DesignReader : DocumentReader {
public:
    DesignReader(const std::filesystem::path& file, Faults& faults) : DocumentReader{faults}, design_{file} {}

    Design read(const Value& root) {
        if (root.find("nodes") != nullptr) {
            faults_.add(root.place, R"(this is a graph; a sweep is another file, which names it as its "graph")");
            faults_.throw_if_any();
        }
        const auto version = option(root, declare("version", WRASSE_INTEGER, 1));
        if (version && std::get<std::int64_t>(*version) != design_version) {
            faults_.add(root.find("version")->place, "the sweep is of version {}, and this Wrasse reads version {}",
                        std::get<std::int64_t>(*version), design_version);
            faults_.throw_if_any();
        }
        if (!has_keys(root, {"version", "description", "graph", "for", "swap", "set", "variants", "grid", "inputs",
                             "input_parameter", "seeds", "baseline", "metrics", "timeout"})) {
            faults_.throw_if_any();
        }
        if (root.find("version") == nullptr)
            faults_.add(root.place, R"(the sweep needs "version": {})", design_version);

        design_.description = text(root, "description").value_or("");
        design_.common = read_changes(root);
        for (const Value& variant : members(root, "variants")) design_.variants.push_back(read_choice(variant));
        if (const Value* grid = root.find("grid")) read_grid(*grid);
        design_.input_parameter = text(root, "input_parameter").value_or(design_.input_parameter);
        if (const Value* inputs = root.find("inputs")) read_inputs(*inputs);
        if (const Value* seeds = root.find("seeds")) read_seeds(*seeds);
        if (const Value* metrics = root.find("metrics")) read_metrics(*metrics);
        design_.baseline = text(root, "baseline");
        if (design_.baseline) design_.baseline_place = root.find("baseline")->place;
        if (const auto timeout = duration(root, "timeout")) design_.timeout = *parse_duration(*timeout);
        return std::move(design_);
    }

private:
    std::optional<std::string> text(const Value& object, const char* key) {
        const auto given = option(object, declare(key, WRASSE_TEXT));
        return given ? std::optional{std::get<std::string>(*given)} : std::nullopt;
    }

    static std::optional<std::string> as_typed(const Value& value) {
        if (const std::string* text = value.text()) return *text;
        const auto setting = value.setting();
        return setting ? std::optional{spell(*setting)} : std::nullopt;
    }

    std::optional<std::string> duration(const Value& object, const char* key) {
        const Value* value = object.find(key);
        if (value == nullptr) return std::nullopt;
        if (auto typed = as_typed(*value); typed && parse_duration(*typed)) return typed;
        faults_.add(value->place, R"("{}" must be {})", key, duration_requirement);
        return std::nullopt;
    }

    void add_change(std::vector<Change>& changes, Change::Kind kind, const std::string& target, const Value& value) {
        const std::optional<std::string> typed = as_typed(value);
        if (kind == Change::Kind::swap && value.text() == nullptr) {
            faults_.add(value.place, R"(swap '{}' for a node type or a graph file; a list of them belongs in "grid")",
                        target);
        } else if (!typed) {
            faults_.add(
                value.place,
                R"(set '{}' to a number, text, true, false or a list of numbers; values to try belong in "grid")",
                target);
        } else {
            changes.push_back({kind, target, *typed, value.place, design_.file.parent_path()});
        }
    }

    std::vector<Change> read_changes(const Value& object) {
        std::vector<Change> changes;
        if (text(object, "graph")) add_change(changes, Change::Kind::graph, "graph", *object.find("graph"));
        if (duration(object, "for")) add_change(changes, Change::Kind::duration, "for", *object.find("for"));
        for (const Value& swap : members(object, "swap")) add_change(changes, Change::Kind::swap, swap.key, swap);
        for (const Value& set : members(object, "set")) add_change(changes, Change::Kind::set, set.key, set);
        return changes;
    }

    Choice read_choice(const Value& value) {
        if (value.key.empty()) faults_.add(value.place, "the name is empty");
        if (!has_keys(value, {"set", "swap", "graph", "for", "description"})) return {value.key};
        return {value.key, read_changes(value), text(value, "description").value_or("")};
    }

    bool is_list(const Value& value, std::string_view of) {
        if (value.kind == Value::Kind::array && !value.items.empty()) return true;
        faults_.add(value.place, R"("{}" must be a list of {})", value.key, of);
        return false;
    }

    void read_grid(const Value& grid) {
        if (!has_keys(grid, {"set", "swap"})) return;
        for (const auto& [key, kind] : {std::pair{"swap", Change::Kind::swap}, {"set", Change::Kind::set}}) {
            for (const Value& values : members(grid, key)) {
                if (!is_list(values, "one or more values to try")) continue;
                std::vector<Change> changes;
                for (const Value& value : values.items) add_change(changes, kind, values.key, value);
                Axis axis{fmt::format("{}.{}", key, values.key)};
                std::set<std::string> seen;
                for (Change& change : changes) {
                    if (!seen.insert(change.value).second)
                        faults_.add(change.place, "{} is listed twice", change.value);
                    // An item's own place is its end, so a fault of the whole axis would be named once for each.
                    change.place = values.place;
                    axis.choices.push_back({change.value, {change}});
                }
                if (!axis.choices.empty()) design_.grid.push_back(std::move(axis));
            }
        }
    }

    void read_inputs(const Value& inputs) {
        if (inputs.kind == Value::Kind::object) {
            for (const Value& input : inputs.items) design_.inputs.push_back(read_choice(input));
        } else if (is_list(inputs, "one or more paths, or an object of named inputs")) {
            std::vector<Change> paths;
            for (const Value& path : inputs.items) add_change(paths, Change::Kind::set, design_.input_parameter, path);
            design_.take_inputs(paths, faults_);
        }
    }

    void read_seeds(const Value& seeds) {
        if (seeds.kind == Value::Kind::object) {
            has_keys(seeds, {"count", "first"});
            if (seeds.find("count") == nullptr) faults_.add(seeds.place, R"("seeds" needs a "count")");
            const auto whole = [&](const wrasse_param& param) {
                return std::get<std::int64_t>(option(seeds, param).value_or(static_cast<std::int64_t>(param.min)));
            };
            design_.seeds.resize(whole(declare("count", WRASSE_INTEGER, 1, max_runs)));
            std::iota(design_.seeds.begin(), design_.seeds.end(), whole(declare("first", WRASSE_INTEGER, 0, max_seed)));
            return;
        }
        if (!is_list(seeds, R"(whole numbers, or {"first": 1, "count": 10})")) return;
        const wrasse_param param = declare("seed", WRASSE_INTEGER, 0, max_seed);
        std::set<std::uint64_t> seen;
        design_.seeds.clear();
        for (const Value& item : seeds.items) {
            const auto seed = item.kind == Value::Kind::scalar ? hosting::accept(param, item.scalar) : std::nullopt;
            if (!seed) {
                faults_.add(item.place, "a seed must be {}", hosting::requirement(param));
            } else if (const std::uint64_t number = std::get<std::int64_t>(*seed); seen.insert(number).second) {
                design_.seeds.push_back(number);
            } else {
                faults_.add(item.place, "the seed {} is listed twice", number);
            }
        }
    }

    void read_metrics(const Value& metrics) {
        const bool has_meanings = metrics.kind == Value::Kind::object;
        if (!has_meanings && !is_list(metrics, "names, or an object of names and their meanings")) return;
        for (const Value& metric : metrics.items) {
            if (const std::string* text = metric.text()) {
                design_.metrics.push_back({has_meanings ? metric.key : *text, has_meanings ? *text : "", metric.place});
            } else {
                faults_.add(metric.place, "expected a metric's {}, as text", has_meanings ? "meaning" : "name");
            }
        }
    }

    Design design_;
};

/// That of "dive/" is "dive".
std::string last_name(std::string path) {
    path.erase(path.find_last_not_of('/') + 1);
    return path.find_first_of("#:") == std::string::npos ? path.substr(path.rfind('/') + 1) : path;
}

}  // namespace

void Design::take_inputs(const std::vector<Change>& paths, Faults& faults) {
    std::map<std::string, int> namesakes;
    for (const Change& path : paths) ++namesakes[last_name(path.value)];
    std::set<std::filesystem::path> seen;
    inputs.clear();
    for (const Change& path : paths) {
        if (!seen.insert((std::filesystem::path{path.value} / "").lexically_normal()).second) {
            faults.add(path.place, "the input {} is listed twice", path.value);
        }
        const std::string name = last_name(path.value);
        inputs.push_back({namesakes[name] == 1 ? name : path.value, {path}});
    }
}

Design read_design(const std::filesystem::path& file, Faults& faults) {
    const std::optional<Value> root = read_document(file, {file}, faults, "sweep");
    if (!root) faults.throw_if_any();
    return DesignReader{file, faults}.read(*root);
}

}  // namespace wrasse::sweep
