#include "link.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include <fmt/format.h>

#include <charconv>
#include <memory>
#include <ranges>
#include <span>

namespace wrasse::ardusub {
namespace {

constexpr std::size_t most_senders = 32;
constexpr int most_reads = 64;

speed_t speed_of(int baud) {
    // Below these, a line cannot carry the attitude.
    const std::map<int, speed_t> speeds{{57'600, B57600},     {115'200, B115200}, {230'400, B230400},
                                        {460'800, B460800},   {500'000, B500000}, {921'600, B921600},
                                        {1'500'000, B1500000}};
    if (speeds.contains(baud)) return speeds.at(baud);
    throw std::invalid_argument{
        fmt::format("'baud' is {}; choose from {}", baud, fmt::join(std::views::keys(speeds), ", "))};
}

bool is_port(const std::string& text) {
    std::uint16_t number = 0;
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end && number > 0;
}

}  // namespace

Endpoint::Endpoint(const std::string& spelling, int baud) : name{spelling}, speed{speed_of(baud)} {
    if (spelling.starts_with('/')) return;
    const std::size_t first = spelling.find(':');
    const std::size_t second = spelling.find(':', first + 1);
    const std::string scheme = spelling.substr(0, first);
    kind = scheme == "udpin" ? Kind::udp_in : Kind::udp_out;
    if (second != std::string::npos) {
        host = spelling.substr(first + 1, second - first - 1);
        port = spelling.substr(second + 1);
    }
    if ((scheme != "udpin" && scheme != "udpout") || host.empty() || host.starts_with('/') || !is_port(port)) {
        throw std::invalid_argument{
            fmt::format("'link' is \"{}\"; write udpin:HOST:PORT to listen, udpout:HOST:PORT to call, or a serial "
                        "port's whole path",
                        spelling)};
    }
}

std::string Peer::name() const {
    if (port == 0) return "the serial line";
    const std::uint32_t bits = ntohl(host);
    return fmt::format("{}.{}.{}.{}:{}", bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255, ntohs(port));
}

Link::Link(Endpoint endpoint) : endpoint_{std::move(endpoint)} {
    if (endpoint_.kind == Endpoint::Kind::serial ? open_serial() : open_socket()) return;
    const int error = errno;
    close();
    std::string cause = std::generic_category().message(error);
    if (error == EADDRINUSE) {
        cause =
            "another program, such as QGroundControl, has that port. Add a MAVLink endpoint for another port in "
            "BlueOS, and set 'link' to it";
    }
    if (error == EWOULDBLOCK) cause = "another program is using it";
    if (error == ENOTTY) cause = "it is not a serial port";
    throw std::runtime_error{fmt::format("cannot open {}: {}", endpoint_.name, cause)};
}

Link::~Link() { close(); }

void Link::close() {
    if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

bool Link::open_socket() {
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(endpoint_.host.c_str(), endpoint_.port.c_str(), &wanted, &found)) {
        throw std::runtime_error{fmt::format("cannot open {}: {}", endpoint_.name, gai_strerror(error))};
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address{found, freeaddrinfo};
    descriptor_ = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor_ < 0) return false;
    // The port is never shared, since its datagrams would then go to one program alone.
    if (endpoint_.kind == Endpoint::Kind::udp_in) return bind(descriptor_, address->ai_addr, address->ai_addrlen) == 0;
    return connect(descriptor_, address->ai_addr, address->ai_addrlen) == 0;
}

bool Link::open_serial() {
    descriptor_ = open(endpoint_.name.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    termios line{};
    if (descriptor_ < 0 || tcgetattr(descriptor_, &line) != 0 || flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
        return false;
    }
    cfmakeraw(&line);
    line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
    line.c_iflag &= ~IXOFF;
    // What waited in the port is of unknown age.
    return cfsetspeed(&line, endpoint_.speed) == 0 && tcsetattr(descriptor_, TCSANOW, &line) == 0 &&
           tcflush(descriptor_, TCIOFLUSH) == 0;
}

void Link::wait(std::chrono::milliseconds longest) {
    if (descriptor_ < 0 && !open_serial()) close();
    pollfd watched{.fd = descriptor_, .events = POLLIN};
    poll(&watched, 1, static_cast<int>(longest.count()));
}

std::vector<Packet> Link::receive() {
    const bool is_serial = endpoint_.kind == Endpoint::Kind::serial;
    std::vector<Packet> packets;
    std::array<std::uint8_t, 8192> bytes;
    for (int reads = 0; descriptor_ >= 0 && reads < most_reads; ++reads) {
        sockaddr_in sender{};
        socklen_t size = sizeof sender;
        const ssize_t count = is_serial ? read(descriptor_, bytes.data(), bytes.size())
                                        : recvfrom(descriptor_, bytes.data(), bytes.size(), 0,
                                                   reinterpret_cast<sockaddr*>(&sender), &size);
        if (is_serial && (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))) close();
        if (count < 0) break;

        Packet packet{.from = {sender.sin_addr.s_addr, sender.sin_port}};
        if (parsers_.size() > most_senders) parsers_.clear();
        Parser& parser = parsers_[packet.from];
        for (const std::uint8_t byte : std::span{bytes}.first(count)) {
            if (mavlink_frame_char_buffer(&parser.partial, &parser.status, byte, &packet.message, nullptr) ==
                MAVLINK_FRAMING_OK) {
                packets.push_back(packet);
            }
        }
    }
    return packets;
}

void Link::send(const Messages& messages, Peer to) const {
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = to.port, .sin_addr = {to.host}};
    for (const mavlink_message_t& message : messages) {
        std::array<std::uint8_t, MAVLINK_MAX_PACKET_LEN> bytes;
        const std::size_t size = mavlink_msg_to_send_buffer(bytes.data(), &message);
        if (endpoint_.kind != Endpoint::Kind::udp_in) {
            std::ignore = write(descriptor_, bytes.data(), size);
        } else if (to.port != 0) {
            sendto(descriptor_, bytes.data(), size, 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
        }
    }
}

}  // namespace wrasse::ardusub
