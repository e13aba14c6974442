#include "udp.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace wrasse::dds {
namespace {

/// Several images. The kernel grants no more than net.core.rmem_max.
constexpr int receive_buffer_bytes = 8 << 20;
/// Half of a socket's usual buffer leaves in this time at 20 Mbit/s.
constexpr int max_send_wait_ms = 30;

struct Endpoint : sockaddr_in {
    Endpoint(Address address, std::uint16_t port) : sockaddr_in{AF_INET, htons(port), {address}, {}} {}
    sockaddr* generic() { return reinterpret_cast<sockaddr*>(this); }
};

}  // namespace

std::optional<Address> source_towards(Address destination) {
    const Socket socket;
    Endpoint endpoint{destination, 1};
    socklen_t size = sizeof endpoint;
    // Connecting a datagram socket sends nothing.
    if (connect(socket.descriptor(), endpoint.generic(), size) != 0 ||
        getsockname(socket.descriptor(), endpoint.generic(), &size) != 0) {
        return std::nullopt;
    }
    return endpoint.sin_addr.s_addr;
}

Socket::Socket() : descriptor_{socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)} {
    if (descriptor_ < 0) throw std::system_error{errno, std::generic_category(), "cannot open a UDP socket"};
}

Socket::~Socket() { ::close(descriptor_); }

UdpReceiver::UdpReceiver(const Peers& peers, std::span<const std::uint16_t> ports) : peers_{peers} {
    setsockopt(socket_.descriptor(), SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof receive_buffer_bytes);
    for (const std::uint16_t port : ports) {
        port_ = port;
        if (bind(socket_.descriptor(), Endpoint{INADDR_ANY, port}.generic(), sizeof(Endpoint)) == 0) return;
    }
    throw std::runtime_error{fmt::format("no UDP port from {} to {} is free; choose another domain",
                                         std::ranges::min(ports), std::ranges::max(ports))};
}

void UdpReceiver::open(std::function<void(Datagram, Address)> hear) {
    thread_ = std::jthread{[this, hear = std::move(hear)](const std::stop_token& stop) {
        const std::stop_callback wake{stop, [this] { shutdown(socket_.descriptor(), SHUT_RD); }};
        std::vector<std::uint8_t> buffer(UINT16_MAX);
        while (!stop.stop_requested()) {
            Endpoint source{INADDR_ANY, 0};
            socklen_t size = sizeof source;
            const ssize_t count =
                recvfrom(socket_.descriptor(), buffer.data(), buffer.size(), 0, source.generic(), &size);
            if (count > 0 && peers_.admit(source.sin_addr.s_addr))
                hear(std::span{buffer}.first(count), source.sin_addr.s_addr);
        }
    }};
}

void UdpReceiver::close() { thread_ = {}; }

void UdpSender::send(Datagram datagram, Address address, std::uint16_t port) {
    if (!peers_.admit(address)) return;
    Route& route = routes_[address];
    const auto overflows = [&] {
        return sendto(route.socket.descriptor(), datagram.data(), datagram.size(), MSG_DONTWAIT,
                      Endpoint{address, port}.generic(), sizeof(Endpoint)) < 0 &&
               errno == EAGAIN;
    };
    // A slow line is waited for, so that an image is not lost in its own burst. A dead one is not waited for twice.
    pollfd room{route.socket.descriptor(), POLLOUT, 0};
    if (route.is_jammed) route.is_jammed = poll(&room, 1, 0) == 0;
    if (!overflows() || route.is_jammed) return;
    route.is_jammed = poll(&room, 1, max_send_wait_ms) == 0;
    overflows();
}

}  // namespace wrasse::dds
