#include "runtime/horizons.hpp"

#include "graph/order.hpp"

namespace wrasse {

Horizons::Horizons(std::deque<Station>& stations) : loop_of_(stations.size()) {
    std::vector<std::vector<std::size_t>> leaders(stations.size());
    for (const Station& station : stations) {
        for (const Station* leader : station.leaders()) leaders[station.index()].push_back(leader->index());
    }
    for (const std::vector<std::size_t>& component : components(leaders)) {
        std::vector<Station*>& loop = loops_.emplace_back();
        for (const std::size_t index : component) {
            loop.push_back(&stations[index]);
            loop_of_[index] = loops_.size() - 1;
        }
    }
}

void Horizons::solve(std::size_t loop) {
    const std::vector<Station*>& members = loops_[loop];
    before_.clear();
    for (Station* member : members) {
        before_.push_back(member->horizon);
        member->horizon = std::max(member->horizon, member->own_horizon());
    }
    // The members are in the order of their forward edges, so only feedback makes another pass lower anything.
    for (bool lowered = true; lowered;) {
        lowered = false;
        for (std::size_t index = 0; index < members.size(); ++index) {
            Station& member = *members[index];
            if (member.horizon == before_[index]) continue;
            const Time arrival = std::max(before_[index], member.arrival_horizon());
            if (arrival >= member.horizon) continue;
            member.horizon = arrival;
            lowered = members.size() > 1;
        }
    }
    advanced_.clear();
    for (std::size_t index = 0; index < members.size(); ++index) {
        if (members[index]->horizon != before_[index]) advanced_.push_back(members[index]);
    }
}

}  // namespace wrasse
