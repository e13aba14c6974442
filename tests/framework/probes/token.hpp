#pragma once

#include <wrasse/message.hpp>

namespace probe {

struct Token {
    std::uint64_t value = 0;
    std::uint32_t hops = 0;  ///< So far
    wrasse::Array<std::uint8_t> payload{};
};
WRASSE_MESSAGE(Token, "probe_msgs/Token", "What the probes pass round", value, hops, payload);

}  // namespace probe
