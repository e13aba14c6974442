/// What joins the host to one child: a socket for short words, and shared memory for all that is large or urgent.
#pragma once

#include "isolation/shared_memory.hpp"

#include <wrasse/message.hpp>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace wrasse::isolation {

/// One datagram.
struct Word {
    enum Kind : std::uint64_t {
        parcel,      ///< The tray holds `number` bytes: the host's next request, or the child's answer to it
        run_record,  ///< The child asks for it, and waits for a parcel
        note,
        warning,
        metric,  ///< `number` has the bits of a double
        expect_end,
        giving_up,  ///< The child cannot go on, for the reason in `text`
        hung_up,    ///< Never sent: the other end is closed
    };
    /// Longer text is cut.
    static constexpr std::size_t max_text = 65536;

    Kind kind;
    std::uint64_t number = 0;
    std::string_view text{};
};

/// What any of the child's threads may want to know at any time, without waiting for the host.
struct Board {
    /// The run's clock is the later of `reading` and the time on the machine's monotonic clock since `origin`.
    std::atomic<Time> reading{};
    std::atomic<Time> origin = Time::max();
    std::atomic<std::uint32_t> stopping = 0;
    /// How often the node, in its events, has asked whether the run is stopping. Only this does the host read.
    std::atomic<std::uint32_t> pulse = 0;
};

/// Failures throw std::runtime_error.
class Line {
public:
    /// The host's end.
    explicit Line(Descriptor socket);
    /// The child's end, made of the descriptors that the host gave it.
    static Line inherited();

    /// The host's socket and the child's.
    static std::pair<Descriptor, Descriptor> sockets();
    /// What the child must inherit, in order, after the three standard descriptors.
    std::vector<int> legacy(const Descriptor& childs_socket) const;

    /// The child waits for room, and the host never does. Returns whether the word left. Any thread may call it.
    bool say(const Word& word) const;
    /// The text lasts until the next call.
    Word hear();
    /// Nothing, if no word has come in that time.
    std::optional<Word> hear(Time timeout);
    /// The other end hears `hung_up`, and can still speak.
    void hang_up() const;

    Board& board() { return *board_; }
    /// The two ends take turns with it.
    SharedMemory& tray() { return tray_; }

private:
    Line(Descriptor socket, Descriptor board, Descriptor tray);

    Descriptor socket_;
    SharedMemory board_memory_;
    SharedMemory tray_;
    Board* board_;
    std::vector<char> text_ = std::vector<char>(Word::max_text);
};

}  // namespace wrasse::isolation
