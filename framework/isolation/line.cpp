#include "isolation/line.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace wrasse::isolation {
namespace {

static_assert(std::atomic<Time>::is_always_lock_free, "A lock would not be shared between the processes");

using Heading = std::array<std::uint64_t, 2>;

/// Programs that the node runs do not inherit it in turn.
Descriptor inherit(int place) {
    const int number = STDERR_FILENO + 1 + place;
    checked(fcntl(number, F_SETFD, FD_CLOEXEC), "only a run can start an isolated node");
    return Descriptor{number};
}

}  // namespace

Line::Line(Descriptor socket)
    : socket_{std::move(socket)},
      board_memory_{sizeof(Board)},
      tray_{Word::max_text},
      board_{new(board_memory_.first(sizeof(Board)).data()) Board} {
    checked(fcntl(socket_.number(), F_SETFL, O_NONBLOCK), "cannot set up a socket");
}

Line::Line(Descriptor socket, Descriptor board, Descriptor tray)
    : socket_{std::move(socket)},
      board_memory_{std::move(board)},
      tray_{std::move(tray)},
      board_{reinterpret_cast<Board*>(board_memory_.first(sizeof(Board)).data())} {}

Line Line::inherited() { return {inherit(0), inherit(1), inherit(2)}; }

std::pair<Descriptor, Descriptor> Line::sockets() {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "cannot make a socket");
    return {Descriptor{ends[0]}, Descriptor{ends[1]}};
}

std::vector<int> Line::legacy(const Descriptor& childs_socket) const {
    return {childs_socket.number(), board_memory_.descriptor(), tray_.descriptor()};
}

bool Line::say(const Word& word) const {
    Heading heading{word.kind, word.number};
    std::array parts{iovec{heading.data(), sizeof heading},
                     iovec{const_cast<char*>(word.text.data()), std::min(word.text.size(), Word::max_text)}};
    msghdr datagram{};
    datagram.msg_iov = parts.data();
    datagram.msg_iovlen = parts.size();
    return TEMP_FAILURE_RETRY(sendmsg(socket_.number(), &datagram, MSG_NOSIGNAL)) >= 0;
}

Word Line::hear() {
    Heading heading{};
    const std::array parts{iovec{heading.data(), sizeof heading}, iovec{text_.data(), text_.size()}};
    const auto size = TEMP_FAILURE_RETRY(readv(socket_.number(), parts.data(), parts.size()));
    if (size <= 0) return {Word::hung_up};
    if (std::cmp_less(size, sizeof heading) || heading[0] >= Word::hung_up) {
        throw std::runtime_error{"stray bytes came through the socket"};
    }
    return {static_cast<Word::Kind>(heading[0]), heading[1], {text_.data(), size - sizeof heading}};
}

std::optional<Word> Line::hear(Time timeout) {
    pollfd watched{socket_.number(), POLLIN, 0};
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(timeout).count();
    if (poll(&watched, 1, static_cast<int>(milliseconds)) <= 0) return std::nullopt;
    return hear();
}

void Line::hang_up() const { shutdown(socket_.number(), SHUT_WR); }

}  // namespace wrasse::isolation
