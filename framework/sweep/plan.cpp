#include "sweep/plan.hpp"

#include "host/declarations.hpp"
#include "runtime/run_folder.hpp"
#include "sweep/design.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace wrasse::sweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, label, cells, description, changes, baseline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metric, name, meaning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, name, description, columns, variants, inputs, seeds, metrics, conditions)

namespace {

constexpr int plan_version = 1;

/// A plan has none, and the library would round one silently, or overflow.
bool has_fraction(const nlohmann::json& json, int depth = 0) {
    constexpr int deeper_than_any_plan = 8;
    const auto within = [&](const nlohmann::json& item) { return has_fraction(item, depth + 1); };
    return json.is_structured() ? depth < deeper_than_any_plan && std::ranges::any_of(json, within)
                                : json.is_number_float();
}

bool is_sound(const Plan& plan) {
    const auto fits = [&](const Variant& variant) {
        return variant.baseline < plan.variants.size() && variant.cells.size() == plan.columns.size();
    };
    return plan.size() > 0 && plan.size() <= max_runs &&
           plan.conditions.size() == plan.variants.size() * plan.inputs.size() &&
           std::ranges::all_of(plan.variants, fits) && std::ranges::all_of(plan.conditions, is_name);
}

}  // namespace

std::filesystem::path Plan::folder(std::size_t index) const {
    return fmt::format("runs/{}/seed-{}", conditions[condition(run(index))], seeds[run(index).seed]);
}

std::string Plan::title(std::size_t index) const {
    const auto [variant, input, seed] = run(index);
    return fmt::format("{}{}{}, seed {}", variants[variant].label, inputs[input].empty() ? "" : " on ", inputs[input],
                       seeds[seed]);
}

std::string write_plan(const Plan& plan) {
    nlohmann::json json = plan;
    json["version"] = plan_version;
    return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Plan read_plan(const std::filesystem::path& file) {
    std::string cause = "its parts do not fit together";
    try {
        const auto json = nlohmann::json::parse(std::ifstream{file});
        if (json.at("version") != plan_version) {
            cause = fmt::format("it is of version {}, and this Wrasse reads version {}", json["version"].dump(),
                                plan_version);
        } else if (has_fraction(json)) {
            cause = "one of its numbers is not whole";
        } else if (Plan plan = json; is_sound(plan)) {
            return plan;
        }
    } catch (const nlohmann::json::exception& error) {
        cause = error.what();
    }
    throw WrongCall{fmt::format("cannot read {} as a sweep's plan: {}", file.string(), cause)};
}

}  // namespace wrasse::sweep
