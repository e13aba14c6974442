/// A parameter's value on the host's side.
#pragma once

#include <wrasse/abi.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace wrasse::hosting {

using Setting = std::variant<bool, std::int64_t, double, std::string, std::vector<double>>;

/// Nothing unless it is an integer or a real.
std::optional<double> as_number(const Setting& value);

Setting default_of(const wrasse_param& param);

/// What the parameter takes, such as "a number above 0".
std::string requirement(const wrasse_param& param);

/// The value in the parameter's own kind (3 for a real is 3.0, and the reverse), or nothing if it fails the
/// requirement.
std::optional<Setting> accept(const wrasse_param& param, Setting value);

/// Points into `setting`.
wrasse_value as_value(const Setting& setting);

}  // namespace wrasse::hosting
