#pragma once

#include "runtime/run.hpp"

#include <thread>

namespace wrasse::cli {

/// Under systemd's WatchdogSec, reports that the run is alive for as long as its supervisors keep being called.
class Watchdog {
public:
    explicit Watchdog(const Run& run);

private:
    std::jthread thread_;
};

}  // namespace wrasse::cli
