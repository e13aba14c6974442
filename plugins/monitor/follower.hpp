/// The monitor's side of the control socket.
#pragma once

#include "dive.hpp"

#include <memory>

namespace wrasse::monitor {

/// Follows one run after another.
class Follower {
public:
    struct Sight {
        std::shared_ptr<Dive> dive;  ///< The present run, or else the last; null before the first
        std::string waiting;         ///< Why no run is being followed
    };

    /// `folder` is as for control::connect().
    explicit Follower(std::filesystem::path folder) : folder_{std::move(folder)} {}

    [[noreturn]] void follow();
    Sight sight() const;

private:
    void show(Sight sight);

    const std::filesystem::path folder_;
    mutable std::mutex mutex_;
    Sight sight_;
};

/// Sends one request over a connection of its own, and returns the run's answer. Throws if there is none in time.
Json command(const Dive& dive, const Json& request);

}  // namespace wrasse::monitor
