#pragma once

#include "network/carrier.hpp"
#include "network/chronology.hpp"
#include "network/share.hpp"

#include <thread>

namespace wrasse::network {

/// Carries the edges between a run and the other hosts of its graph, for as long as it lives. Each crossing output has
/// a channel of its own, so that an image on its way never holds back a command.
class Exchange {
public:
    /// `run` is of `share.graph`. Throws as Carrier does.
    Exchange(Run& run, const Share& share, Catalogue& catalogue);
    ~Exchange() { carrier_.close(); }

private:
    struct Peer {
        std::string name;
        std::uint64_t incarnation = 0;
        Time heard{};
        bool is_there = false;
        bool disagrees = false;
    };
    struct Import {
        Port port;
        std::shared_ptr<Mailbox> mailbox;
        std::uint64_t incarnation = 0;
        std::uint64_t next = 0;  ///< The sequence number expected
    };

    std::vector<std::string> outgoing() const;
    std::vector<std::string> incoming();
    std::jthread keep_doing(void (Exchange::*step)());
    void send_next();
    void receive_next();
    void hear(Peer& peer, const Heartbeat& heartbeat, Time now);
    void accept(Import& import, const Envelope& envelope, Time now);
    void say(Notice::Level level, std::string text) const;

    Run& run_;
    const Share& share_;
    const std::uint64_t incarnation_;
    std::mutex mutex_;
    Chronology chronology_;

    Time next_heartbeat_{};  ///< These two are the sending thread's
    std::map<Port, std::uint64_t> sequences_;
    std::map<std::string, Peer, std::less<>> peers_;  ///< These two, by channel, are the receiving thread's
    std::map<std::string, Import, std::less<>> imports_;

    Carrier carrier_;
    Tap tap_;
    std::jthread sender_;
    std::jthread receiver_;
};

}  // namespace wrasse::network
