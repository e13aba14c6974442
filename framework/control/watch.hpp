#pragma once

#include "runtime/run.hpp"

#include <wrasse/control.hpp>

namespace wrasse::control {

/// Answers a request to watch `outputs`, each "NODE.OUTPUT", and passes on their messages until the connection ends.
/// Throws WrongCall, having sent nothing, if there is no such output.
void watch(Run& run, const std::vector<std::string>& outputs, const Connection& connection);

}  // namespace wrasse::control
