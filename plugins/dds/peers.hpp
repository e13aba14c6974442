#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace wrasse::dds {

/// IPv4, in the network's byte order.
using Address = std::uint32_t;

/// The computers that may be reached and heard: this one, and those listed. Names are looked up again and again, since
/// a computer may start before its network does. Any thread may use it.
class Peers {
public:
    /// Throws std::runtime_error for a name that can never be one computer's.
    explicit Peers(std::vector<std::string> names);

    bool admit(Address address) const;
    /// Loopback, and the listed addresses that are known by now and are not this computer's.
    std::set<Address> addresses() const;
    /// The names that have no address yet, or no route to it.
    std::vector<std::string> unreachable() const;
    /// This computer's addresses, as its peers see them.
    std::set<Address> own_addresses() const;
    /// Whether no other computer is listed.
    bool are_local() const;

private:
    struct Peer {
        std::string name;
        std::set<Address> addresses{};
    };

    void look_up();

    mutable std::mutex mutex_;
    std::vector<Peer> listed_;
    std::set<Address> interfaces_;
    std::jthread looker_;
};

/// The items of a list with commas, without the spaces around them.
std::vector<std::string> split_list(const std::string& list);

}  // namespace wrasse::dds
