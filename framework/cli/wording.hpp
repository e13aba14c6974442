/// How declarations read, in `wrasse nodes` and in the reference pages.
#pragma once

#include <wrasse/abi.h>

#include <string>

namespace wrasse::cli {

/// What follows an input's type, such as ", optional, matched by time".
std::string manner(const wrasse_input& input);

/// Such as "a number above 0; default 10".
std::string terms(const wrasse_param& param);

}  // namespace wrasse::cli
