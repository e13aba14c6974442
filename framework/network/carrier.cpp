#include "network/carrier.hpp"

#include "graph/json.hpp"
#include "graph/resolve.hpp"

#include <fmt/format.h>

namespace wrasse::network {
namespace {

Graph resolve_ends(const Network& network, Catalogue& catalogue, const std::string& host,
                   const std::vector<std::string>& outgoing, const std::vector<std::string>& incoming) {
    std::vector<std::string> hosts;
    hosts.reserve(network.hosts.size());
    for (const Network::Host& each : network.hosts) hosts.push_back(each.name + '=' + each.address);
    const auto params = [&](const std::vector<std::string>& channels) {
        return Json{{"host", host},
                    {"hosts", fmt::format("{}", fmt::join(hosts, ","))},
                    {"domain", network.domain},
                    {"security", network.security},
                    {"channels", fmt::format("{}", fmt::join(channels, ","))}};
    };
    const Json nodes{
        {"link_in", {{"type", "dds.link_in"}, {"params", params(incoming)}}},
        {"link_out", {{"type", "dds.link_out"}, {"params", params(outgoing)}, {"in", {{"parcel", "link_in.parcel"}}}}}};
    return resolve_again(to_text({{"version", 1}, {"nodes", nodes}}), "--host " + host, {}, catalogue);
}

void require_success(Performer& end, wrasse_status status) {
    if (status == WRASSE_FAILED) throw std::runtime_error{"the network between the hosts: " + end.effects().failure};
}

}  // namespace

Carrier::Carrier(Run& run, Catalogue& catalogue, const std::string& host, const std::vector<std::string>& outgoing,
                 const std::vector<std::string>& incoming)
    : run_{run},
      ends_{resolve_ends(run.graph().network, catalogue, host, outgoing, incoming)},
      in_{start(ends_.nodes[0])},
      out_{start(ends_.nodes[1])} {}

Carrier::~Carrier() {
    out_->signal(WRASSE_STOP, now());
    in_->signal(WRASSE_STOP, now());
}

std::unique_ptr<Performer> Carrier::start(const GraphNode& node) {
    auto end = perform_here(node.declared(), node.placement(0, 1, run_.options().folder), *this);
    node.configure(*end);
    require_success(*end, end->signal(WRASSE_START, {}));
    return end;
}

void Carrier::send(const Parcel& parcel) {
    const wrasse_message message{&parcel, now().count()};
    require_success(*out_, out_->dispatch({WRASSE_MESSAGE, 0, message.time, &message, nullptr, nullptr, 0}, {}));
}

std::vector<Parcel> Carrier::receive() {
    require_success(*in_, in_->signal(WRASSE_PRODUCE, now()));
    std::vector<Parcel> parcels;
    for (const auto& [output, packet] : std::exchange(in_->effects().sent, {}))
        parcels.push_back(*static_cast<const Parcel*>(packet.data()));
    return parcels;
}

void Carrier::log(wrasse_log_level level, std::string_view text) {
    run_.notify(
        {level == WRASSE_NOTE ? Notice::Level::note : Notice::Level::warning, "network", now(), std::string{text}});
}

}  // namespace wrasse::network
