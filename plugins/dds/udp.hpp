/// Datagrams to and from the peers, and nobody else.
#pragma once

#include "peers.hpp"

#include <netinet/in.h>

#include <functional>
#include <map>
#include <optional>
#include <span>

namespace wrasse::dds {

using Datagram = std::span<const std::uint8_t>;

/// The address that this computer would send from, or nothing if it has no route.
std::optional<Address> source_towards(Address destination);

class Socket {
public:
    Socket();
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

class UdpReceiver {
public:
    /// Takes the first of `ports` that is free. Throws std::runtime_error if none is.
    UdpReceiver(const Peers& peers, std::span<const std::uint16_t> ports);
    ~UdpReceiver() { close(); }

    std::uint16_t port() const { return port_; }
    /// Calls `hear` on a thread of its own, until close().
    void open(std::function<void(Datagram, Address source)> hear);
    void close();
    bool is_open() const { return thread_.joinable(); }

private:
    const Peers& peers_;
    Socket socket_;
    std::uint16_t port_ = 0;
    std::jthread thread_;
};

/// Not thread-safe.
class UdpSender {
public:
    explicit UdpSender(const Peers& peers) : peers_{peers} {}

    /// Drops what cannot be sent, as a network would.
    void send(Datagram datagram, Address address, std::uint16_t port);

private:
    /// Each address has a socket, because what waits for a dead computer fills one.
    struct Route {
        Socket socket;
        bool is_jammed = false;
    };

    const Peers& peers_;
    std::map<Address, Route> routes_;
};

}  // namespace wrasse::dds
