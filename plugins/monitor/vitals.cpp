#include "vitals.hpp"

#include <wrasse/messages/safety.hpp>

#include <nlohmann/json.hpp>

namespace wrasse::monitor {

bool is_vital(std::string_view type) { return type == type_of<Health>().name || type == type_of<Permit>().name; }

Json vitals_of(const Encoded& message) {
    Json vitals{{"output", message.output}, {"time_s", to_seconds(message.time)}};
    if (message.is<Health>()) {
        const auto health = message.as<Health>();
        vitals["health"] = {{"link", health.link}, {"battery", health.battery}, {"voltage", health.voltage},
                            {"leak", health.leak}, {"pilot", health.pilot},     {"detail", health.detail.view()}};
    } else {
        const auto permit = message.as<Permit>();
        vitals["permit"] = {{"action", permit.action}, {"reason", permit.reason.view()}};
    }
    return vitals;
}

}  // namespace wrasse::monitor
