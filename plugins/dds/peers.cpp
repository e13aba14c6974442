#include "peers.hpp"

#include "udp.hpp"

#include <fmt/core.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <wrasse/rest.hpp>

#include <algorithm>
#include <functional>
#include <sstream>

namespace wrasse::dds {
namespace {

bool is_loopback(Address address) { return ntohl(address) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET; }

Address address_of(const sockaddr* address) { return reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr; }

bool is_one_computer(Address address) { return address != INADDR_ANY && ntohl(address) < INADDR_UNSPEC_GROUP; }

std::set<Address> resolve(const std::string& name, bool numbers_only) {
    addrinfo wanted{};
    wanted.ai_family = AF_INET;
    wanted.ai_flags = numbers_only ? AI_NUMERICHOST : 0;
    addrinfo* found = nullptr;
    if (getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) return {};
    std::set<Address> addresses;
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next)
        addresses.insert(address_of(each->ai_addr));
    freeaddrinfo(found);
    return addresses;
}

std::set<Address> interface_addresses() {
    ifaddrs* found = nullptr;
    if (getifaddrs(&found) != 0) return {};
    std::set<Address> addresses;
    for (const ifaddrs* each = found; each != nullptr; each = each->ifa_next) {
        if (each->ifa_addr != nullptr && each->ifa_addr->sa_family == AF_INET)
            addresses.insert(address_of(each->ifa_addr));
    }
    freeifaddrs(found);
    return addresses;
}

}  // namespace

Peers::Peers(std::vector<std::string> names) {
    for (std::string& name : names) {
        if (name.find_first_of(":/ ") != std::string::npos ||
            !std::ranges::all_of(resolve(name, true), is_one_computer))
            throw std::runtime_error{fmt::format("'{}' is not the IPv4 address or the name of one computer", name)};
        listed_.push_back({std::move(name)});
    }
    look_up();
    looker_ = std::jthread{[this](const std::stop_token& stop) {
        while (rest(stop, std::chrono::seconds{1})) look_up();
    }};
}

void Peers::look_up() {
    for (Peer& peer : listed_) {
        std::set<Address> addresses = resolve(peer.name, false);
        std::erase_if(addresses, std::not_fn(is_one_computer));
        const std::scoped_lock lock{mutex_};
        // A name server that has gone must not take the peers with it.
        if (!addresses.empty()) peer.addresses = std::move(addresses);
    }
    std::set<Address> interfaces = interface_addresses();
    const std::scoped_lock lock{mutex_};
    interfaces_ = std::move(interfaces);
}

bool Peers::admit(Address address) const {
    const std::scoped_lock lock{mutex_};
    return is_loopback(address) || interfaces_.contains(address) ||
           std::ranges::any_of(listed_, [&](const Peer& peer) { return peer.addresses.contains(address); });
}

std::set<Address> Peers::addresses() const {
    const std::scoped_lock lock{mutex_};
    std::set<Address> addresses;
    for (const Peer& peer : listed_) addresses.insert(peer.addresses.begin(), peer.addresses.end());
    std::erase_if(addresses, [&](Address address) { return is_loopback(address) || interfaces_.contains(address); });
    addresses.insert(htonl(INADDR_LOOPBACK));
    return addresses;
}

std::vector<std::string> Peers::unreachable() const {
    const std::scoped_lock lock{mutex_};
    std::vector<std::string> names;
    for (const Peer& peer : listed_) {
        if (std::ranges::none_of(peer.addresses, [](Address address) { return source_towards(address).has_value(); }))
            names.push_back(peer.name);
    }
    return names;
}

std::set<Address> Peers::own_addresses() const {
    std::set<Address> own;
    for (const Address peer : addresses()) {
        if (const auto source = source_towards(peer); source && !is_loopback(*source)) own.insert(*source);
    }
    if (own.empty()) own.insert(htonl(INADDR_LOOPBACK));
    return own;
}

bool Peers::are_local() const { return addresses().size() == 1 && unreachable().empty(); }

std::vector<std::string> split_list(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream stream{list};
    for (std::string item; std::getline(stream >> std::ws, item, ',');) {
        item.erase(item.find_last_not_of(' ') + 1);
        if (!item.empty()) items.push_back(item);
    }
    return items;
}

}  // namespace wrasse::dds
