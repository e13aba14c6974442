#include "isolation/protocol.hpp"

#include <string_view>

namespace wrasse::isolation {
namespace {

using hosting::Packet;

enum class Offer : std::uint8_t { nothing, as_before, message };

std::uint32_t take_below(Unpacker& parcel, std::size_t end, const char* what) {
    const auto number = parcel.take<std::uint32_t>();
    if (number >= end) throw std::runtime_error{std::string{"there is no such "} + what};
    return number;
}

}  // namespace

void pack(Packer& parcel, const Commission& commission) {
    const hosting::Placement& placement = commission.placement;
    parcel.put_list(commission.plugin);
    parcel.put_list(commission.sha256);
    parcel.put_list(commission.type);
    parcel.put_list(placement.path);
    parcel.put_list(placement.folder);
    parcel.put(placement.seed);
    parcel.put(placement.run_seed);
    parcel.put(placement.threads);
    parcel.put_list(placement.input_connected);
    parcel.put_list(placement.output_connected);
}

Commission unpack_commission(Unpacker parcel) {
    return {.plugin = parcel.take_list<std::string>(),
            .sha256 = parcel.take_list<std::string>(),
            .type = parcel.take_list<std::string>(),
            .placement = {.path = parcel.take_list<std::string>(),
                          .folder = parcel.take_list<std::string>(),
                          .seed = parcel.take<std::uint64_t>(),
                          .run_seed = parcel.take<std::uint64_t>(),
                          .threads = parcel.take<std::uint32_t>(),
                          .input_connected = parcel.take_list<std::vector<std::uint8_t>>(),
                          .output_connected = parcel.take_list<std::vector<std::uint8_t>>()}};
}

void EventSender::pack(Packer& parcel, const wrasse_event& event, std::span<const Packet> packets) {
    parcel.put(event.kind);
    parcel.put(event.index);
    parcel.put(event.time);
    parcel.put_list(std::span{static_cast<const std::byte*>(event.state), event.state_size});
    if (event.kind == WRASSE_PARAM) {
        parcel.put(event.value->integer);
        parcel.put(event.value->real);
        parcel.put_list(std::string_view{event.value->text});
        parcel.put_list(std::span{event.value->reals, event.value->count});
    }
    for (std::size_t input = 0; input < type_.input_count; ++input) {
        const wrasse_message message = event.inputs != nullptr ? event.inputs[input] : wrasse_message{};
        Packet& latest = latest_[input];
        if (message.data == nullptr) {
            parcel.put(Offer::nothing);
        } else if (latest && latest.data() == message.data) {
            parcel.put(Offer::as_before);
        } else {
            parcel.put(Offer::message);
            parcel.put_message(*type_.inputs[input].type, message.data, Time{message.time});
            if (type_.inputs[input].kind == WRASSE_LATEST) latest = packets.empty() ? Packet{} : packets[input];
        }
    }
    parcel.put(packets.size());
}

const wrasse_event& EventReceiver::unpack(Unpacker parcel) {
    event_.kind = parcel.take<std::uint32_t>();
    event_.index = parcel.take<std::uint32_t>();
    event_.time = parcel.take<std::int64_t>();
    state_ = parcel.take_list<std::vector<std::byte>>();
    event_.state = state_.data();
    event_.state_size = state_.size();
    event_.value = nullptr;
    if (event_.kind == WRASSE_PARAM) {
        const auto integer = parcel.take<std::int64_t>();
        const auto real = parcel.take<double>();
        text_ = parcel.take_list<std::string>();
        reals_ = parcel.take_list<std::vector<double>>();
        value_ = {integer, real, text_.c_str(), reals_.data(), reals_.size()};
        event_.value = &value_;
    }
    for (std::size_t input = 0; input < type_.input_count; ++input) {
        const auto offer = parcel.take<Offer>();
        Packet& packet = packets_[input];
        if (offer == Offer::as_before) packet = latest_[input];
        if (offer == Offer::message) packet = parcel.take_message(*type_.inputs[input].type);
        if (packet && type_.inputs[input].kind == WRASSE_LATEST) latest_[input] = packet;
        messages_[input] = packet ? wrasse_message{packet.data(), packet.time().count()} : wrasse_message{};
    }
    event_.inputs = messages_.data();
    host_packets_ = parcel.take<std::size_t>();
    return event_;
}

void EventReceiver::release() {
    std::ranges::fill(packets_, Packet{});
    state_ = std::vector<std::byte>{};
}

void pack(Packer& parcel, const Outcome& outcome, std::span<const wrasse_output> outputs,
          std::span<const Packet> inputs) {
    const hosting::Effects& effects = outcome.effects;
    parcel.put<std::uint32_t>(outcome.status);
    parcel.put<std::uint32_t>(outcome.pace);
    parcel.put<std::uint8_t>(effects.timer ? 1 : 0);
    if (effects.timer) parcel.put(*effects.timer);
    parcel.put(effects.idle_slices);
    parcel.put_list(effects.state);
    parcel.put_list(effects.failure);
    parcel.put(effects.sent.size());
    for (const auto& [output, packet] : effects.sent) {
        const auto is_it = [&sent = packet](const Packet& input) { return input && input.data() == sent.data(); };
        const auto input = std::ranges::find_if(inputs, is_it);
        parcel.put(output);
        parcel.put(static_cast<std::uint32_t>(input - inputs.begin()));
        if (input == inputs.end()) parcel.put_message(*outputs[output].type, packet.data(), packet.time());
    }
}

Outcome unpack_outcome(Unpacker parcel, std::span<const wrasse_output> outputs, std::span<const Packet> inputs) {
    Outcome outcome{.status = static_cast<wrasse_status>(take_below(parcel, WRASSE_FAILED + 1, "status")),
                    .pace = static_cast<wrasse_pace>(take_below(parcel, WRASSE_LIVE + 1, "pace"))};
    hosting::Effects& effects = outcome.effects;
    if (parcel.take<std::uint8_t>() != 0) effects.timer = parcel.take<Time>();
    effects.idle_slices = parcel.take<std::uint32_t>();
    effects.state = parcel.take_list<std::vector<std::byte>>();
    effects.failure = parcel.take_list<std::string>();
    if (effects.failure.empty() == (outcome.status == WRASSE_FAILED)) {
        throw std::runtime_error{"the status and its cause disagree"};
    }
    for (auto count = parcel.take<std::size_t>(); count > 0; --count) {
        const std::uint32_t output = take_below(parcel, outputs.size(), "output");
        const std::uint32_t input = take_below(parcel, inputs.size() + 1, "input");
        const wrasse_type& type = *outputs[output].type;
        if (input == inputs.size()) {
            effects.sent.emplace_back(output, parcel.take_message(type));
        } else if (inputs[input] && &inputs[input].layout() == &hosting::Layout::of(type)) {
            effects.sent.emplace_back(output, inputs[input]);
        } else {
            throw std::runtime_error{"an input was passed on that its output cannot carry"};
        }
    }
    return outcome;
}

}  // namespace wrasse::isolation
