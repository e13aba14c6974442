#pragma once

#include <wrasse/messages/header.hpp>

namespace wrasse::testing {

struct Crate {
    Text label{};
    bool fragile = false;
    Array<double> weights{};
};
WRASSE_MESSAGE(Crate, "test_msgs/Crate", "Arrays within an array", label, fragile, weights);

struct Cargo {
    Header header{};
    Array<std::uint8_t> bytes{};
    Array<Crate> crates{};
};
WRASSE_MESSAGE(Cargo, "test_msgs/Cargo", "A little of every kind of field", header, bytes, crates);

}  // namespace wrasse::testing
