/// Compares messages field by field.
#pragma once

#include <wrasse/abi.h>

#include <optional>
#include <string>
#include <vector>

namespace wrasse::replay {

/// Such as "pose.position.x was 1.5 and is 2". Nothing if every bit of every field is the same.
std::optional<std::string> first_difference(const wrasse_type& type, const void* was, const void* is);

struct Number {
    std::string name;
    double value;
};

/// The numbers that a message holds in place: not those of its header, its sequences or its covariances.
std::vector<Number> numbers_of(const wrasse_type& type, const void* message);

}  // namespace wrasse::replay
