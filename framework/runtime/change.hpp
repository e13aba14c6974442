#pragma once

#include "runtime/tenure.hpp"

#include <future>

namespace wrasse {

/// What a station is asked to do between two of its node's events: set one parameter, or let another node take over.
struct Change {
    std::uint32_t param = 0;
    hosting::Setting value{};
    /// Started already. Once it has taken over, the old node is left here, for the asker to free.
    std::unique_ptr<Tenure> successor{};
    Succession succession = succession_with_state;
    Time at = Time::min();                ///< On the stepped clock, a change may wait for its time
    bool undoes = false;                  ///< Whether it puts back a value, after the node refused another
    std::promise<std::string> refusal{};  ///< Empty once it is made
};

}  // namespace wrasse
