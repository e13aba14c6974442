/// What the system says of other processes.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace wrasse::testing {

/// Whether `condition` comes true within a minute.
template <class Condition>
bool eventually(const Condition& condition) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(5ms);
    }
    return true;
}

inline std::filesystem::path process_folder(pid_t pid) { return "/proc/" + std::to_string(pid); }

/// One entry of /proc/PID/status, such as "State"; empty once the process has been reaped.
inline std::string process_status(pid_t pid, const std::string& key) {
    std::ifstream status{process_folder(pid) / "status"};
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(key + ":\t")) return line.substr(key.size() + 2);
    }
    return "";
}

/// A zombie counts, since in a container nobody may be there to reap an orphan.
inline bool is_dead(pid_t pid) {
    const std::string state = process_status(pid, "State");
    return state.empty() || state.starts_with('Z') || state.starts_with('X');
}

/// Those of every thread, zombies too.
inline std::vector<pid_t> children_of(pid_t pid) {
    std::vector<pid_t> children;
    for (const std::filesystem::path& entry : std::filesystem::directory_iterator{"/proc"}) {
        const auto other = static_cast<pid_t>(std::strtol(entry.filename().c_str(), nullptr, 10));
        if (other > 0 && process_status(other, "PPid") == std::to_string(pid)) children.push_back(other);
    }
    return children;
}

}  // namespace wrasse::testing
