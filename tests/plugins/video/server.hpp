#pragma once
/// Small servers on the loopback interface.

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace wrasse::video {

inline sockaddr_in loopback(int port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
}

/// A socket that is bound to a free port.
struct Socket {
    explicit Socket(int type) : fd(socket(AF_INET, type, 0)) {
        sockaddr_in address = loopback(0);
        socklen_t size = sizeof address;
        if (bind(fd, reinterpret_cast<sockaddr*>(&address), size) != 0) throw std::runtime_error("cannot bind");
        getsockname(fd, reinterpret_cast<sockaddr*>(&address), &size);
        port = ntohs(address.sin_port);
    }
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket() { close(fd); }

    int fd;
    int port = 0;
};

struct Connection {
    int fd;
    int number;  ///< From 0.

    void send(std::string_view bytes) const { ::send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL); }
    void hang_up() const { shutdown(fd, SHUT_RDWR); }

    /// The next HTTP or RTSP request, or nothing once the client has left.
    std::string request() const {
        std::string text;
        for (char byte = 0; !text.ends_with("\r\n\r\n"); text += byte) {
            if (recv(fd, &byte, 1, 0) != 1) return "";
        }
        return text;
    }
};

/// Serves one connection after another, and leaves each open and silent afterwards.
class TcpServer {
public:
    explicit TcpServer(std::function<void(const Connection&)> serve) {
        listen(socket_.fd, 8);
        thread_ = std::jthread([this, serve = std::move(serve)](const std::stop_token& stop) {
            std::vector<int> served;
            for (pollfd waiting{socket_.fd, POLLIN, 0}; !stop.stop_requested();) {
                if (poll(&waiting, 1, 10) <= 0) continue;
                served.push_back(accept(socket_.fd, nullptr, nullptr));
                serve({served.back(), static_cast<int>(served.size()) - 1});
            }
            for (const int fd : served) close(fd);
        });
    }

    std::string uri(const std::string& scheme, const std::string& path = "") const {
        return scheme + "://127.0.0.1:" + std::to_string(socket_.port) + path;
    }

private:
    Socket socket_{SOCK_STREAM};
    std::jthread thread_;
};

/// Sends datagram(0), datagram(1) and so on to a port, until it is destroyed.
inline std::jthread udp_sender(int port, std::function<std::string(int)> datagram) {
    return std::jthread([port, datagram = std::move(datagram)](const std::stop_token& stop) {
        const Socket socket(SOCK_DGRAM);
        const sockaddr_in to = loopback(port);
        for (int i = 0; !stop.stop_requested(); ++i) {
            const std::string bytes = datagram(i);
            sendto(socket.fd, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
    });
}

}  // namespace wrasse::video
