#include "sweep/expansion.hpp"

#include "graph/duration.hpp"
#include "host/declarations.hpp"
#include "sweep/results.hpp"

#include <fmt/format.h>
#include <wrasse/hosting/hash.hpp>

#include <algorithm>

namespace wrasse::sweep {
namespace {

namespace fs = std::filesystem;
using Changes = std::vector<Change>;
using Kind = Change::Kind;

/// The start of a folder's name, for people.
std::string slug(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string name;
    for (const char letter : text) {
        if (is_name({&letter, 1}) && letter != '-') {
            name += letter;
        } else if (!name.empty() && !name.ends_with('-')) {
            name += '-';
        }
    }
    name.resize(std::min(name.size(), longest));
    return name.empty() || name.ends_with('-') ? name : name + '-';
}

std::string spell_changes(const Changes& changes) {
    std::vector<std::string> words;
    for (const Change& change : changes) words.push_back(change.target + '=' + change.value);
    return fmt::format("{}", fmt::join(words, ", "));
}

Changes::iterator find_like(Changes& changes, const Change& wanted) {
    return std::ranges::find_if(
        changes, [&](const Change& each) { return each.kind == wanted.kind && each.target == wanted.target; });
}

class Expander {
public:
    Expander(const Design& design, fs::path shipped, Catalogue& catalogue, Faults& faults)
        : design_{design}, shipped_{std::move(shipped)}, catalogue_{catalogue}, faults_{faults} {}

    Expansion run() {
        Plan& plan = result_.plan;
        plan = {.name = design_.file.stem(), .description = design_.description, .seeds = design_.seeds};
        const std::vector<Choice> inputs = design_.inputs.empty() ? std::vector<Choice>(1) : design_.inputs;
        refuse_excess(inputs.size());
        add_variants();
        choose_baselines();
        for (const Choice& input : inputs) {
            plan.inputs.push_back(input.name);
            for (std::size_t variant = 0; variant < plan.variants.size(); ++variant) add_condition(variant, input);
        }
        add_metrics();
        faults_.throw_if_any();
        return std::move(result_);
    }

private:
    void refuse_excess(std::size_t inputs) {
        auto conditions = static_cast<double>(inputs * std::max<std::size_t>(1, design_.variants.size()));
        for (const Axis& axis : design_.grid) conditions *= static_cast<double>(axis.choices.size());
        const double runs = conditions * static_cast<double>(design_.seeds.size());
        if (conditions <= max_conditions && runs <= max_runs) return;
        faults_.add({design_.file},
                    "its variants and inputs make {:.9g} combinations and {:.9g} runs, and the limits are {} and {}; "
                    "split the sweep",
                    conditions, runs, max_conditions, max_runs);
        faults_.throw_if_any();
    }

    /// The named variants vary fastest, so those at one point of the grid stand together.
    void add_variants() {
        Plan& plan = result_.plan;
        plan.variants.resize(1);
        changes_.resize(1);
        const auto multiply = [&](const std::vector<Choice>& choices, bool is_named) {
            const std::vector<Variant> stems = std::exchange(plan.variants, {});
            const std::vector<Changes> stem_changes = std::exchange(changes_, {});
            for (std::size_t stem = 0; stem < stems.size(); ++stem) {
                for (const Choice& choice : choices) {
                    Variant& variant = plan.variants.emplace_back(stems[stem]);
                    Changes& changes = changes_.emplace_back(stem_changes[stem]);
                    // A variant's swap comes first, as it may bring the nodes that the grid swaps.
                    changes.insert(is_named ? changes.begin() : changes.end(), choice.changes.begin(),
                                   choice.changes.end());
                    variant.label = is_named ? choice.name + (variant.label.empty() ? "" : ", ") + variant.label
                                             : spell_changes(changes);
                    variant.description = choice.description;
                    variant.changes = spell_changes(changes);
                    if (!design_.grid.empty()) variant.cells.push_back(choice.name);
                }
            }
        };
        for (const Axis& axis : design_.grid) {
            multiply(axis.choices, false);
            plan.columns.push_back(axis.column);
        }
        if (!design_.variants.empty()) multiply(design_.variants, true);
        if (!design_.variants.empty() && !design_.grid.empty()) plan.columns.emplace_back("named_variant");
        if (plan.variants.front().label.empty()) plan.variants.front().label = plan.name;
    }

    /// A named variant is the baseline at each point of the grid; a whole label is that of all.
    void choose_baselines() {
        std::vector<Variant>& variants = result_.plan.variants;
        std::vector<std::string> names;
        names.reserve(design_.variants.size() + variants.size());
        for (const Choice& named : design_.variants) names.push_back(named.name);
        for (const Variant& variant : variants) {
            if (!design_.grid.empty() || design_.variants.empty()) names.push_back(variant.label);
        }
        const std::size_t chosen = std::ranges::find(names, design_.baseline.value_or(names.front())) - names.begin();
        if (chosen == names.size()) {
            return faults_.add(design_.baseline_place, "unknown variant '{}'{}", *design_.baseline,
                               suggestion(*design_.baseline, names));
        }
        const std::size_t named = design_.variants.size();
        for (std::size_t index = 0; index < variants.size(); ++index) {
            variants[index].baseline = chosen < named ? index - index % named + chosen : chosen - named;
        }
    }

    /// What varies may override what is common, but not something else that varies: a label would then be untrue.
    Changes combine(const Changes& variant, const Changes& input) {
        Changes varied;
        for (const Changes* changes : {&input, &variant, &design_.typed}) {
            for (const Change& change : *changes) {
                const auto rival = find_like(varied, change);
                if (rival == varied.end()) {
                    varied.push_back(change);
                } else if (changes == &design_.typed && change.kind == Kind::duration) {
                    *rival = change;
                } else {
                    faults_.add(change.place, "'{}' is also given at {}; give it in one place", change.target,
                                rival->place.line == 0 ? rival->place.file : fmt::format("line {}", rival->place.line));
                }
            }
        }
        Changes all = design_.common;
        for (const Change& change : varied) {
            const auto common = find_like(all, change);
            (common == all.end() ? all.emplace_back(change) : *common) = change;
        }
        return all;
    }

    /// Beside the sweep, or else shipped.
    std::optional<fs::path> find_graph(const Change& named) {
        std::error_code unreadable;
        for (const fs::path& file :
             {named.folder / named.value, shipped_ / named.value, shipped_ / (named.value + ".json")}) {
            if (fs::is_regular_file(file, unreadable)) return fs::absolute(file);
        }
        std::vector<std::string> names;
        for (const fs::path& file : fs::directory_iterator{shipped_, unreadable}) {
            if (file.extension() == ".json") names.push_back(file.stem());
        }
        for (const fs::path& file : fs::directory_iterator{named.folder / ".", unreadable}) {
            if (file.extension() == ".json") names.push_back(file.filename());
        }
        std::ranges::sort(names);
        faults_.add(named.place, "'{}' is neither a file nor a shipped graph{}", named.value,
                    suggestion(named.value, names));
        return std::nullopt;
    }

    /// Gives `condition` its overrides, and the arguments for its swaps.
    std::optional<Graph> resolve_graph(const Changes& changes, const std::string& title, Condition& condition) {
        std::optional<fs::path> file;
        Overrides& overrides = condition.overrides;
        overrides.shipped_graphs = shipped_;
        std::map<std::string, Place> swap_places;
        for (const Change& change : changes) {
            if (change.kind == Kind::set) {
                overrides.assignments.emplace(change.target,
                                              Assignment{change.place, change.value, change.folder, true});
            } else if (change.kind == Kind::graph) {
                file = find_graph(change);
                if (!file) return std::nullopt;
            } else if (change.kind == Kind::swap) {
                const auto type = change.value.ends_with(".json") ? find_graph(change) : fs::path{change.value};
                if (!type) return std::nullopt;
                overrides.swaps.push_back(change.target + '=' + type->string());
                swap_places["--swap " + overrides.swaps.back()] = change.place;
                condition.arguments.insert(condition.arguments.end(), {"--swap", overrides.swaps.back()});
            }
        }
        if (!file) {
            faults_.add({design_.file}, R"(the sweep needs a "graph": a file, or the name of a shipped graph)");
            return std::nullopt;
        }
        try {
            return resolve(*file, overrides, catalogue_);
        } catch (const WrongGraph& wrong) {
            for (Fault fault : wrong.faults) {
                if (swap_places.contains(fault.place.file)) fault.place = swap_places[fault.place.file];
                if (!reported_.insert(fault).second) continue;
                const bool is_ours = std::ranges::count(changes, fault.place, &Change::place) > 0;
                faults_.add(fault.place, "{}{}", fault.cause, is_ours ? "" : " (in " + title + ")");
            }
            return std::nullopt;
        }
    }

    /// A path is given to the run as it was resolved, since the run does not know where it was written.
    void add_settings(const Graph& graph, const Changes& changes, std::vector<std::string>& arguments) {
        std::map<const hosting::Setting*, const Change*> setters;
        for (const Change& change : changes) {
            if (change.kind != Kind::set) continue;
            const std::size_t dot = change.target.find('.');
            const GraphNode& node = graph.nodes[graph.find(change.target.substr(0, dot)).value()];
            const auto index =
                hosting::index_of(hosting::params(node.declared()), change.target.substr(dot + 1)).value();
            if (const auto [other, is_new] = setters.emplace(&node.params[index], &change); !is_new) {
                faults_.add(change.place, "'{}' is also set as '{}'; spell it one way", change.target,
                            other->second->target);
            }
            const bool is_path = node.declared().params[index].kind == WRASSE_PATH;
            arguments.insert(
                arguments.end(),
                {"--set", change.target + '=' + (is_path ? std::get<std::string>(node.params[index]) : change.value)});
        }
        for (const GraphNode& node : graph.nodes) {
            for (std::size_t index = 0; index < node.params.size(); ++index) {
                const wrasse_param& param = node.declared().params[index];
                const auto setter = setters.find(&node.params[index]);
                const bool is_ours = setter != setters.end();
                if (param.kind != WRASSE_PATH || (!is_ours && (param.flags & WRASSE_REQUIRED) == 0)) continue;
                const fs::path file = file_behind(std::get<std::string>(node.params[index]));
                if (std::error_code unreadable; file.empty() || fs::exists(file, unreadable)) continue;
                faults_.add(is_ours ? setter->second->place : Place{graph.file}, "{}.{} names {}, which does not exist",
                            node.name, param.name, file.string());
            }
        }
    }

    void add_condition(std::size_t variant, const Choice& input) {
        const std::string title =
            result_.plan.variants[variant].label + (input.name.empty() ? "" : " on ") + input.name;
        const Changes changes = combine(changes_[variant], input.changes);
        Condition& condition = result_.conditions.emplace_back();
        std::vector<std::string>& arguments = condition.arguments;
        const std::optional<Graph> graph = resolve_graph(changes, title, condition);
        is_every_graph_sound_ &= graph.has_value();
        if (!graph) return;
        if (graph->has(WRASSE_ACTUATOR)) {
            faults_.add(std::ranges::find(changes, Kind::graph, &Change::kind)->place,
                        "the graph can move a vehicle, and a sweep runs unattended; use the simulator or a recording");
        }
        arguments.insert(arguments.begin(), graph->file);
        add_settings(*graph, changes, arguments);

        condition.graph = graph->file;
        condition.fingerprint = result_.fingerprints.of(*graph);
        hosting::Hash hash;
        hash.add(title).add(condition.fingerprint);
        if (const auto duration = std::ranges::find(changes, Kind::duration, &Change::kind);
            duration != changes.end()) {
            arguments.insert(arguments.end(), {"--for", duration->value});
            hash.add(parse_duration(duration->value)->count());
        }
        result_.plan.conditions.push_back(fmt::format("{}{:012x}", slug(title), hash.value() >> 16));
        result_.notes.insert(graph->notes.begin(), graph->notes.end());
        for (const GraphNode& node : graph->nodes) nodes_.insert(node.name);
    }

    /// A node names its metrics only as it runs, so no more than the node's name can be checked here.
    void add_metrics() {
        for (const auto& [name, meaning, place] : design_.metrics) {
            result_.plan.metrics.push_back({name, meaning});
            const std::string node = name.substr(0, name.find('.'));
            if (!is_every_graph_sound_ || name == graph_time_metric || name == wall_time_metric) continue;
            if (node == name) {
                faults_.add(place, "name the metric '{}' with its node, as NODE.METRIC", name);
            } else if (!nodes_.contains(node) && !design_.has_typed_inputs) {
                faults_.add(place, "unknown node '{}'{}", node, suggestion(node, {nodes_.begin(), nodes_.end()}));
            }
        }
    }

    const Design& design_;
    fs::path shipped_;
    Catalogue& catalogue_;
    Faults& faults_;
    Expansion result_;
    std::vector<Changes> changes_;  ///< Of each variant
    std::set<Fault> reported_;
    std::set<std::string> nodes_;  ///< In any of the graphs
    bool is_every_graph_sound_ = true;
};

}  // namespace

void Expansion::confirm(const Condition& condition, Catalogue& catalogue) {
    if (fingerprints.of(resolve(condition.graph, condition.overrides, catalogue)) == condition.fingerprint) return;
    throw std::runtime_error{fmt::format("{} or a graph within it has changed", condition.graph.string())};
}

Expansion expand(const Design& design, const fs::path& shipped_graphs, Catalogue& catalogue, Faults& faults) {
    return Expander{design, shipped_graphs, catalogue, faults}.run();
}

}  // namespace wrasse::sweep
