#include "host/performer.hpp"

namespace wrasse {
namespace {

class LocalPerformer final : public Performer {
public:
    LocalPerformer(const wrasse_node_type& type, hosting::Placement placement, hosting::Surroundings& surroundings)
        : instance_{type, std::move(placement), surroundings} {}

    wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> packets) override {
        return instance_.dispatch(event, packets);
    }
    hosting::Effects& effects() override { return instance_.effects(); }
    wrasse_pace pace() override { return instance_.pace(); }

private:
    hosting::Instance instance_;
};

}  // namespace

wrasse_status Performer::signal(wrasse_event_kind kind, Time time, std::span<const std::byte> state) {
    return dispatch({kind, 0, time.count(), nullptr, nullptr, state.data(), state.size()}, {});
}

wrasse_status Performer::set(std::uint32_t param, const hosting::Setting& value, Time time) {
    const wrasse_value plain = hosting::as_value(value);
    return dispatch({WRASSE_PARAM, param, time.count(), nullptr, &plain, nullptr, 0}, {});
}

std::unique_ptr<Performer> perform_here(const wrasse_node_type& type, hosting::Placement placement,
                                        hosting::Surroundings& surroundings) {
    return std::make_unique<LocalPerformer>(type, std::move(placement), surroundings);
}

}  // namespace wrasse
