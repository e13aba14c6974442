/// Fast DDS's own UDP transport hears anybody, sends wherever an announcement says, and knows only the interfaces that
/// were up when it began. This one carries the same datagrams between the peers alone.
#pragma once

#include "udp.hpp"

#include <fastdds/rtps/transport/TransportInterface.h>

#include <cstring>

namespace wrasse::dds {

namespace rtps = eprosima::fastrtps::rtps;
using eprosima::fastdds::rtps::Locator;
using eprosima::fastdds::rtps::LocatorList;
using eprosima::fastdds::rtps::TransportDescriptorInterface;
using eprosima::fastdds::rtps::TransportInterface;

inline Locator locator_of(Address address, std::uint32_t port) {
    Locator locator{LOCATOR_KIND_UDPv4, port};
    std::memcpy(&locator.address[12], &address, sizeof address);
    return locator;
}

/// Stands for each well-known port of each peer, where others would use a multicast group.
inline Locator every_peer() { return locator_of(INADDR_BROADCAST, 1); }

/// When each participant was last heard, which says sooner than its lease that it has gone.
class Attendance {
public:
    void note(Datagram datagram) {
        constexpr std::size_t prefix_at = 8;  // In an RTPS header
        rtps::GuidPrefix_t speaker;
        if (datagram.size() < prefix_at + sizeof speaker.value) return;
        std::memcpy(speaker.value, &datagram[prefix_at], sizeof speaker.value);
        const auto now = std::chrono::steady_clock::now();
        const std::scoped_lock lock{mutex_};
        if (heard_.insert_or_assign(speaker, now).second)
            std::erase_if(heard_, [&](const auto& other) { return now - other.second > max_silence; });
    }

    bool is_present(const rtps::GuidPrefix_t& participant) const {
        const std::scoped_lock lock{mutex_};
        const auto last = heard_.find(participant);
        return last != heard_.end() && std::chrono::steady_clock::now() - last->second <= max_silence;
    }

private:
    static constexpr std::chrono::milliseconds max_silence{750};

    mutable std::mutex mutex_;
    std::map<rtps::GuidPrefix_t, std::chrono::steady_clock::time_point> heard_;
};

/// All that a participant has of the network.
class PeerNetwork final : public TransportDescriptorInterface {
public:
    /// Of one domain on one computer.
    static constexpr std::uint32_t max_participants = 32;
    /// Fits an Ethernet frame, even in a tunnel: a datagram that IP had to split is lost with any of its pieces.
    static constexpr std::uint32_t frame_bytes = 1392;
    static constexpr std::uint32_t datagram_bytes = eprosima::fastdds::rtps::s_maximumMessageSize;

    PeerNetwork(const std::vector<std::string>& names, std::uint32_t domain)
        : TransportDescriptorInterface{frame_bytes, max_participants}, peers{names}, sender{peers} {
        if (peers.are_local()) maxMessageSize = datagram_bytes;
        const rtps::PortParameters standard;
        for (std::uint32_t id = 0; id < max_participants; ++id)
            discovery_ports.push_back(standard.getUnicastPort(domain, id));
        const std::uint32_t end = std::min(standard.portBase + standard.domainIDGain * (domain + 1), 65536U);
        for (std::uint32_t port = end - 1; port > discovery_ports.back() + 1U; --port) spare_ports_.push_back(port);
        discovery = bind(discovery_ports);
    }

    TransportInterface* create_transport() const override;
    std::uint32_t min_send_buffer_size() const override { return datagram_bytes; }

    /// A port of the domain's with a buffer and a thread of its own, so that an image there holds back nothing else.
    LocatorList open_port() { return bind(spare_ports_); }
    UdpReceiver& receiver_at(const Locator& local) const {
        const std::scoped_lock lock{mutex_};
        return *receivers_.at(local.port);
    }

    Peers peers;
    std::vector<std::uint16_t> discovery_ports;
    LocatorList discovery;
    mutable Attendance attendance;
    mutable UdpSender sender;  ///< The participant sends under a lock

private:
    LocatorList bind(const std::vector<std::uint16_t>& ports) {
        auto receiver = std::make_unique<UdpReceiver>(peers, ports);
        LocatorList locators;
        for (const Address own : peers.own_addresses()) locators.push_back(locator_of(own, receiver->port()));
        const std::scoped_lock lock{mutex_};
        const std::uint16_t port = receiver->port();
        receivers_[port] = std::move(receiver);
        return locators;
    }

    std::vector<std::uint16_t> spare_ports_;
    mutable std::mutex mutex_;
    std::map<std::uint16_t, std::unique_ptr<UdpReceiver>> receivers_;
};

class PeerTransport final : public TransportInterface {
public:
    explicit PeerTransport(const PeerNetwork& network) : TransportInterface{LOCATOR_KIND_UDPv4}, network_{network} {}

    bool init(const rtps::PropertyPolicy* /*properties*/) override { return true; }
    TransportDescriptorInterface* get_configuration() override { return const_cast<PeerNetwork*>(&network_); }
    std::uint32_t max_recv_buffer_size() const override { return PeerNetwork::datagram_bytes; }

    bool OpenInputChannel(const Locator& local, eprosima::fastdds::rtps::TransportReceiverInterface* participant,
                          std::uint32_t /*max_size*/) override {
        network_.receiver_at(local).open([this, local, participant](Datagram datagram, Address source) {
            network_.attendance.note(datagram);
            speaker_ = source;
            participant->OnDataReceived(datagram.data(), datagram.size(), local, locator_of(source, 0));
        });
        return true;
    }
    bool IsInputChannelOpen(const Locator& local) const override { return network_.receiver_at(local).is_open(); }
    bool CloseInputChannel(const Locator& local) override {
        network_.receiver_at(local).close();
        return true;
    }
    bool OpenOutputChannel(eprosima::fastdds::rtps::SendResourceList& senders, const Locator& /*remote*/) override {
        if (senders.empty()) senders.push_back(std::make_unique<Sender>(network_));
        return true;
    }

    /// A participant is answered at the address that it spoke from, whichever ones it announces.
    bool transform_remote_locator(const Locator& remote, Locator& result) const override {
        result = remote == every_peer() || speaker_ == INADDR_ANY ? remote : locator_of(speaker_, remote.port);
        return IsLocatorSupported(remote) && !rtps::IPLocator::isMulticast(remote);
    }
    void select_locators(rtps::LocatorSelector& selector) const override {
        auto& entries = selector.transport_starts();
        for (std::size_t index = 0; index < entries.size(); ++index) {
            rtps::LocatorSelectorEntry& entry = *entries[index];
            if (!entry.transport_should_process || entry.unicast.empty() || selector.is_selected(entry.unicast[0]))
                continue;
            entry.state.unicast.push_back(0);
            selector.select(index);
        }
    }
    bool configureInitialPeerLocator(Locator& locator, const rtps::PortParameters& /*ports*/, std::uint32_t /*domain*/,
                                     LocatorList& list) const override {
        list.push_back(locator);
        return true;
    }

    // The ports are bound already.
    bool getDefaultUnicastLocators(LocatorList& locators, std::uint32_t /*port*/) const override {
        locators = network_.discovery;
        return true;
    }
    bool getDefaultMetatrafficUnicastLocators(LocatorList& locators, std::uint32_t port) const override {
        return getDefaultUnicastLocators(locators, port);
    }
    bool fillUnicastLocator(Locator& /*local*/, std::uint32_t /*port*/) const override { return true; }
    bool fillMetatrafficUnicastLocator(Locator& /*local*/, std::uint32_t /*port*/) const override { return true; }
    bool DoInputLocatorsMatch(const Locator& left, const Locator& right) const override {
        return left.port == right.port;
    }

    bool getDefaultMetatrafficMulticastLocators(LocatorList& /*list*/, std::uint32_t /*port*/) const override {
        return false;
    }
    bool fillMetatrafficMulticastLocator(Locator& /*local*/, std::uint32_t /*port*/) const override { return false; }
    void AddDefaultOutputLocator(LocatorList& /*list*/) override {}

    bool IsLocatorSupported(const Locator& locator) const override { return locator.kind == LOCATOR_KIND_UDPv4; }
    bool is_locator_allowed(const Locator& locator) const override { return IsLocatorSupported(locator); }
    bool is_local_locator(const Locator& locator) const override { return rtps::IPLocator::isLocal(locator); }
    Locator RemoteToMainLocal(const Locator& remote) const override { return locator_of(INADDR_ANY, remote.port); }
    LocatorList NormalizeLocator(const Locator& locator) override {
        LocatorList list;
        list.push_back(locator);
        return list;
    }

private:
    struct Sender final : rtps::SenderResource {
        explicit Sender(const PeerNetwork& network) : SenderResource{LOCATOR_KIND_UDPv4} {
            send_lambda_ = [&network](const std::uint8_t* data, std::uint32_t size, rtps::LocatorsIterator* next,
                                      rtps::LocatorsIterator* end, const auto& /*deadline*/) {
                for (; *next != *end; ++*next) send_to(network, {data, size}, **next);
                return true;
            };
        }
    };

    static void send_to(const PeerNetwork& network, Datagram datagram, const Locator& locator) {
        if (locator == every_peer()) {
            for (const Address address : network.peers.addresses()) {
                for (const std::uint16_t port : network.discovery_ports) network.sender.send(datagram, address, port);
            }
        } else {
            Address address = 0;
            std::memcpy(&address, &locator.address[12], sizeof address);
            network.sender.send(datagram, address, locator.port);
        }
    }

    /// The source of the datagram that this thread is handling.
    static inline thread_local Address speaker_ = INADDR_ANY;
    const PeerNetwork& network_;
};

inline TransportInterface* PeerNetwork::create_transport() const { return new PeerTransport{*this}; }

}  // namespace wrasse::dds
