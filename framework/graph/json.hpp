/// Settings as JSON, and JSON as text.
#pragma once

#include <wrasse/hosting/setting.hpp>

#include <nlohmann/json.hpp>

namespace wrasse {

using Json = nlohmann::ordered_json;

inline Json to_json(const hosting::Setting& setting) {
    return std::visit([](const auto& value) { return Json(value); }, setting);
}

inline hosting::Setting from_json(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    return json.get<std::vector<double>>();
}

/// A file's name need not be UTF-8, and must not cost the user a run's record.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace wrasse
