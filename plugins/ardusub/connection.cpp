#include "connection.hpp"

namespace wrasse::ardusub {

Connection::Connection(const Endpoint& endpoint, const Pilotage::Settings& settings)
    : link_{endpoint}, pilotage_{settings}, thread_{[this](const std::stop_token& stop) { serve(stop); }} {}

void Connection::order(const Orders& orders) {
    const std::scoped_lock lock{mutex_};
    pilotage_.order(orders);
}

News Connection::take_news() {
    const std::scoped_lock lock{mutex_};
    return pilotage_.telemetry().take_news();
}

Health Connection::health(bool to_command) {
    const std::scoped_lock lock{mutex_};
    return to_command ? pilotage_.health(now()) : pilotage_.telemetry().health(now());
}

void Connection::serve(const std::stop_token& stop) {
    Interval stepping{Pilotage::period};
    while (!stop.stop_requested()) {
        link_.wait(10ms);
        for (const Packet& packet : link_.receive()) {
            const std::scoped_lock lock{mutex_};
            pilotage_.telemetry().hear(packet, now());
        }
        if (stepping.due(now())) speak();
    }
    order({});
    while (speak()) std::this_thread::sleep_for(10ms);
}

bool Connection::speak() {
    std::unique_lock lock{mutex_};
    const Messages messages = pilotage_.step(now());
    const std::optional<Telemetry::Vehicle> vehicle = pilotage_.telemetry().vehicle();
    const bool is_under_way = pilotage_.is_under_way();
    lock.unlock();
    link_.send(messages, vehicle ? vehicle->peer : Peer{});
    return is_under_way;
}

}  // namespace wrasse::ardusub
