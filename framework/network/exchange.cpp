#include "network/exchange.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>

#include <random>

namespace wrasse::network {
namespace {

using namespace std::chrono_literals;

constexpr Time heartbeat_period = 100ms;
constexpr Time max_silence = 1500ms;
constexpr std::size_t max_unread = 256;

std::string channel_of(const Graph& graph, Port port) {
    const GraphNode& node = graph.nodes[port.first];
    return fmt::format("edge/{}/{}", node.path, node.declared().outputs[port.second].name);
}

std::string heartbeat_channel(const std::string& host) { return "heartbeat/" + host; }

Array<std::uint8_t> encoded(const wrasse_type& type, const void* message) {
    const std::vector<std::byte> bytes = cdr::encode(type, message);
    return Array<std::uint8_t>{std::span{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}};
}

std::span<const std::byte> bytes_of(const Array<std::uint8_t>& array) {
    return std::as_bytes(std::span{array.data(), array.size()});
}

std::uint64_t new_incarnation() {
    std::random_device entropy;
    return std::uniform_int_distribution<std::uint64_t>{1}(entropy);
}

}  // namespace

Exchange::Exchange(Run& run, const Share& share, Catalogue& catalogue)
    : run_{run},
      share_{share},
      incarnation_{new_incarnation()},
      chronology_{incarnation_},
      carrier_{run, catalogue, share.host, outgoing(), incoming()},
      tap_{run, share.exports},
      sender_{keep_doing(&Exchange::send_next)},
      receiver_{keep_doing(&Exchange::receive_next)} {}

std::vector<std::string> Exchange::outgoing() const {
    std::vector<std::string> channels{heartbeat_channel(share_.host)};
    for (const Port& port : share_.exports) channels.push_back(channel_of(share_.graph, port));
    return channels;
}

std::vector<std::string> Exchange::incoming() {
    std::vector<std::string> channels;
    for (const Network::Host& host : share_.graph.network.hosts) {
        if (host.name != share_.host) peers_[channels.emplace_back(heartbeat_channel(host.name))] = {host.name};
    }
    for (const auto& [port, mailbox] : share_.imports)
        imports_[channels.emplace_back(channel_of(share_.graph, port))] = {port, mailbox};
    return channels;
}

/// A network that fails is one that has gone silent, which the nodes must cope with anyway. So the run goes on.
std::jthread Exchange::keep_doing(void (Exchange::*step)()) {
    return std::jthread{[this, step](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            try {
                run_.wall() == Time{} ? std::this_thread::sleep_for(5ms) : (this->*step)();
            } catch (const std::exception& error) {
                say(Notice::Level::warning, error.what());
                std::this_thread::sleep_for(10ms);
            }
        }
    }};
}

void Exchange::send_next() {
    if (const Time now = run_.wall(); now >= next_heartbeat_) {
        next_heartbeat_ = now + heartbeat_period;
        std::unique_lock lock{mutex_};
        Heartbeat heartbeat = chronology_.heartbeat(now);
        lock.unlock();
        heartbeat.plan = share_.plan;
        carrier_.send({heartbeat_channel(share_.host), encoded(type_of<Heartbeat>(), &heartbeat)});
    }
    const auto taken = tap_.take(next_heartbeat_ - run_.wall());
    if (!taken) return;
    const auto& [port, packet] = *taken;
    std::unique_lock lock{mutex_};
    const Origin origin = chronology_.origin_of(packet.time());
    lock.unlock();
    const wrasse_type& type = *share_.graph.nodes[port.first].declared().outputs[port.second].type;
    const Envelope envelope{incarnation_, sequences_[port]++, packet.time().count(), origin,
                            encoded(type, packet.data())};
    carrier_.send({channel_of(share_.graph, port), encoded(type_of<Envelope>(), &envelope)});
}

void Exchange::receive_next() {
    for (const Parcel& parcel : carrier_.receive()) {
        if (const auto peer = peers_.find(parcel.channel.view()); peer != peers_.end()) {
            hear(peer->second, cdr::decode<Heartbeat>(bytes_of(parcel.bytes)), run_.wall());
        } else if (const auto import = imports_.find(parcel.channel.view()); import != imports_.end()) {
            accept(import->second, cdr::decode<Envelope>(bytes_of(parcel.bytes)), run_.wall());
        }
    }
    for (auto& [channel, peer] : peers_) {
        if (peer.is_there && run_.wall() - peer.heard > max_silence) {
            peer.is_there = false;
            say(Notice::Level::event, fmt::format("the host {} is lost", peer.name));
        }
    }
}

void Exchange::hear(Peer& peer, const Heartbeat& heartbeat, Time now) {
    const bool is_new = heartbeat.incarnation != peer.incarnation;
    {
        const std::scoped_lock lock{mutex_};
        if (is_new) chronology_.forget(peer.incarnation);
        if (heartbeat.plan == share_.plan) chronology_.hear(heartbeat, now);
    }
    peer.incarnation = heartbeat.incarnation;
    peer.heard = now;
    peer.disagrees = heartbeat.plan != share_.plan;
    if (peer.disagrees && is_new) {
        say(Notice::Level::warning,
            fmt::format("the host {} runs another graph, or another --seed or --swap, and is not listened to",
                        peer.name));
    } else if (!peer.disagrees && (is_new || !peer.is_there)) {
        say(Notice::Level::event, fmt::format("the host {} is connected", peer.name));
    }
    peer.is_there = !peer.disagrees;
}

void Exchange::accept(Import& import, const Envelope& envelope, Time now) {
    const GraphNode& sender = share_.graph.nodes[import.port.first];
    const Peer& peer = peers_.at(heartbeat_channel(sender.host));
    if (peer.disagrees || envelope.incarnation != peer.incarnation) return;
    if (std::exchange(import.incarnation, envelope.incarnation) != envelope.incarnation)
        import.next = envelope.sequence;
    if (envelope.sequence < import.next) return;

    std::unique_lock clock_lock{mutex_};
    const std::optional<Time> time = chronology_.time_of(envelope, now);
    clock_lock.unlock();
    if (!time) return;  // It counts as lost once the next one comes.
    hosting::Packet packet =
        hosting::decode(*sender.declared().outputs[import.port.second].type, bytes_of(envelope.message), *time);
    {
        Mailbox& mailbox = *import.mailbox;
        const std::scoped_lock lock{mailbox.mutex};
        mailbox.lost += envelope.sequence - std::exchange(import.next, envelope.sequence + 1);
        if (mailbox.messages.size() == max_unread) {
            mailbox.messages.pop_front();
            ++mailbox.lost;
        }
        mailbox.messages.emplace_back(import.port.second, std::move(packet));
    }
    run_.nudge(import.port.first);
}

void Exchange::say(Notice::Level level, std::string text) const {
    run_.notify({level, "network", run_.wall(), std::move(text)});
}

}  // namespace wrasse::network
