#pragma once

#include "protocol.hpp"

#include <map>
#include <string>

namespace wrasse::ardusub {

/// Where a link leads, spelt as pymavlink and MAVProxy spell it.
struct Endpoint {
    enum class Kind { udp_in, udp_out, serial };

    /// `udpin:HOST:PORT` listens there, `udpout:HOST:PORT` calls there, and a path is a serial port. Opens nothing.
    explicit Endpoint(const std::string& spelling, int baud = 115'200);

    std::string name;
    Kind kind = Kind::serial;
    std::string host;
    std::string port;
    unsigned speed = 0;  ///< As termios codes it
};

/// The address and port of a datagram's sender, in network order. Zero on a serial line.
struct Peer {
    std::uint32_t host = 0;
    std::uint16_t port = 0;

    auto operator<=>(const Peer&) const = default;
    std::string name() const;
};

struct Packet {
    mavlink_message_t message;
    Peer from{};
};

/// MAVLink's framing over UDP (IPv4) or a serial line. Only the constructor throws, and only wait() waits.
class Link {
public:
    explicit Link(Endpoint endpoint);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    /// Returns early when there is something to receive. Opens an unplugged serial port again.
    void wait(std::chrono::milliseconds longest);
    /// The sound messages that have come: a bounded number, so that a flood cannot hold the caller.
    std::vector<Packet> receive();
    /// `to` counts only for `udpin`. What cannot be sent at once is dropped, as a late command is worse than none.
    void send(const Messages& messages, Peer to = {}) const;

private:
    struct Parser {
        mavlink_message_t partial{};
        mavlink_status_t status{};
    };

    bool open_socket();
    bool open_serial();
    void close();

    Endpoint endpoint_;
    int descriptor_ = -1;
    /// One for each sender: a serial bridge splits messages over datagrams, and a stranger's must not come between.
    std::map<Peer, Parser> parsers_;
};

}  // namespace wrasse::ardusub
