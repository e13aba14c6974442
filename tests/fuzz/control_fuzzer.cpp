/// Requests to a running graph, through a pair of sockets with no graph behind it.
#include "fuzzer.hpp"

#include "control/request.hpp"

#include <sys/socket.h>
#include <wrasse/control.hpp>

#include <array>

namespace wrasse::fuzz {

/// Bytes that are no JSON object stand for the frames themselves, with their lengths.
static void read_requests(std::string_view bytes) {
    std::array<int, 2> ends{};
    insist(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0, "there are sockets");
    const control::Connection caller{ends[0]};
    const control::Connection run{ends[1]};
    if (bytes.starts_with('{')) {
        caller.send(bytes);
    } else {
        send(caller.descriptor(), bytes.data(), bytes.size(), 0);
    }
    while (const auto text = run.receive(control::max_request_bytes)) control::parse_request(*text);
}

Fuzzer control_fuzzer() {
    return {read_requests,
            {R"({"command": "set", "target": "speed.gamma", "value": "4", "folder": "/dives"})",
             R"({"command": "swap", "node": "a", "type": "b.c", "sets": ["d=1"], "plugin_paths": [], "fresh": true})",
             R"({"command": "arm", "after_s": 60, "at_depth": 1.5})", R"({"command": "watch", "outputs": ["a.b"]})",
             std::string{"\x12\0\0\0", 4} + R"({"command":"stop"})"},
            R"("status" "disarm" null false 1e999 -0.0 18446744073709551616 \u0000 \ud800 /* */ // [[[[ {"a":)"};
}

}  // namespace wrasse::fuzz
