#include "runtime/port_adapter.hpp"

namespace wrasse {
namespace {

/// For each of `own`, the index of the port of the same name and type among `others`.
template <class Port>
std::vector<std::optional<std::uint32_t>> counterparts(std::span<const Port> own, std::span<const Port> others) {
    std::vector<std::optional<std::uint32_t>> found;
    for (const Port& port : own) {
        const auto other = hosting::index_of(others, port.name);
        const bool fits = other && hosting::fingerprint(*others[*other].type) == hosting::fingerprint(*port.type);
        found.push_back(fits ? other : std::nullopt);
    }
    return found;
}

class PortAdapter final : public Performer {
public:
    PortAdapter(std::unique_ptr<Performer> inner, const wrasse_node_type& own, const wrasse_node_type& seat)
        : inner_{std::move(inner)},
          own_{own},
          seat_inputs_{counterparts(hosting::inputs(own), hosting::inputs(seat))},
          seat_outputs_{counterparts(hosting::outputs(own), hosting::outputs(seat))} {}

    wrasse_status dispatch(const wrasse_event& event, std::span<const hosting::Packet> packets) override {
        std::vector<hosting::Packet> own_packets(own_.input_count);
        std::vector<wrasse_message> messages(own_.input_count);
        bool is_called_for = event.kind != WRASSE_MESSAGE;
        for (std::size_t input = 0; !packets.empty() && input < own_.input_count; ++input) {
            const std::optional<std::uint32_t> seat_input = seat_inputs_[input];
            if (!seat_input) continue;
            own_packets[input] = packets[*seat_input];
            messages[input] = event.inputs[*seat_input];
            is_called_for |= own_packets[input] && own_.inputs[input].kind != WRASSE_LATEST;
        }
        if (!is_called_for) return WRASSE_OK;

        wrasse_event own_event = event;
        own_event.inputs = messages.data();
        auto& sent = effects().sent;
        auto earlier = std::exchange(sent, {});
        const wrasse_status status = inner_->dispatch(own_event, own_packets);
        for (auto& [output, packet] : sent) {
            if (const auto seat_output = seat_outputs_[output]) earlier.emplace_back(*seat_output, std::move(packet));
        }
        sent = std::move(earlier);
        return status;
    }
    hosting::Effects& effects() override { return inner_->effects(); }
    wrasse_pace pace() override { return inner_->pace(); }
    bool is_lost() const override { return inner_->is_lost(); }

private:
    std::unique_ptr<Performer> inner_;
    const wrasse_node_type& own_;
    std::vector<std::optional<std::uint32_t>> seat_inputs_;
    std::vector<std::optional<std::uint32_t>> seat_outputs_;
};

}  // namespace

std::unique_ptr<Performer> adapt_ports(std::unique_ptr<Performer> performer, const GraphNode& node,
                                       const GraphNode& seat) {
    if (node.type.declared == seat.type.declared) return performer;
    return std::make_unique<PortAdapter>(std::move(performer), node.declared(), seat.declared());
}

}  // namespace wrasse
