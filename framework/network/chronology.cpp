#include "network/chronology.hpp"

#include <algorithm>

namespace wrasse::network {
namespace {

/// Two quartz clocks part by less than one part in this many.
constexpr int drift = 2000;
/// A minute of several sensors.
constexpr std::size_t max_remembered = 16'384;

}  // namespace

Heartbeat Chronology::heartbeat(Time now) const {
    std::vector<Echo> echoes;
    echoes.reserve(peers_.size());
    for (const auto& [incarnation, peer] : peers_) echoes.push_back(peer.echo);
    return {.incarnation = incarnation_, .now = now.count(), .echoes = echoes};
}

void Chronology::hear(const Heartbeat& heartbeat, Time now) {
    Peer& peer = peers_[heartbeat.incarnation];
    if (peer.offset) *peer.offset -= (now - Time{peer.echo.heard}) / drift;
    // It cannot have arrived before it left, unless our clock has stood still, as a laptop's does asleep.
    if (peer.offset > now - Time{heartbeat.now}) peer.offset.reset();
    peer.echo = {heartbeat.incarnation, heartbeat.now, now.count()};
    for (const Echo& echo : heartbeat.echoes) {
        if (echo.incarnation != incarnation_) continue;
        // Our clock had passed `said` when theirs read `heard`, and may have lost on theirs since.
        const Time bound = Time{echo.said - echo.heard} - (now - Time{echo.said}) / drift;
        if (bound <= now - Time{heartbeat.now}) peer.offset = std::max(peer.offset.value_or(bound), bound);
    }
}

Origin Chronology::origin_of(Time time) const {
    const auto known = origins_.find(time);
    return known != origins_.end() ? known->second : Origin{incarnation_, time.count()};
}

std::optional<Time> Chronology::time_of(const Envelope& envelope, Time now) {
    if (envelope.origin.incarnation == incarnation_) return Time{envelope.origin.time};
    if (const auto known = times_.find(envelope.origin); known != times_.end()) return known->second;
    const auto peer = peers_.find(envelope.incarnation);
    if (peer == peers_.end() || !peer->second.offset) return std::nullopt;

    // The offset is that of the last heartbeat, and the observation may be later than that, or much earlier.
    const Time heard{peer->second.echo.heard};
    Time time = Time{envelope.time} + *peer->second.offset;
    time -= std::max(now - heard, heard - time) / drift;
    if (origins_.size() == max_remembered) {
        times_.erase(origins_.begin()->second);
        origins_.erase(origins_.begin());
    }
    while (!origins_.emplace(time, envelope.origin).second) --time;
    return times_[envelope.origin] = time;
}

}  // namespace wrasse::network
