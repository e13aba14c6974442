/// What comes from a run.
#pragma once

#include <wrasse/cdr.hpp>

#include <nlohmann/json_fwd.hpp>

#include <chrono>
#include <string>

namespace wrasse::monitor {

/// Keeps the nodes in the run's order, which is senders first.
using Json = nlohmann::ordered_json;
using Clock = std::chrono::steady_clock;

/// A message as the run sent it. Most images are never shown, and so never decoded.
struct Encoded {
    std::string output;  ///< PATH.OUTPUT
    std::string type;
    Time time{};
    std::string bytes;
    Clock::time_point arrived = Clock::now();

    template <Message T>
    bool is() const {
        return type == type_of<T>().name;
    }
    template <Message T>
    T as() const {
        return cdr::decode<T>(std::as_bytes(std::span{bytes}));
    }
};

}  // namespace wrasse::monitor
