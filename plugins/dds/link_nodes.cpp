/// The two ends through which `wrasse run --host` reaches the other hosts of a graph.
#include "participant.hpp"
#include "peers.hpp"
#include "queue.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>
#include <wrasse/messages/parcel.hpp>
#include <wrasse/node.hpp>

#include <list>
#include <map>

namespace wrasse::dds {
namespace {

Topic channel_topic(const std::string& channel) { return {"wrasse/" + channel, "wrasse_msgs::msg::dds_::Parcel_"}; }

template <class Base>
struct LinkEnd : Base {
    Param<std::string> host{this, "host", "", "This host's name"};
    Param<std::string> hosts{this, "hosts", "", "Every host, as name=address,name=address"};
    Param<int> domain{this, "domain", 0, between(0, max_domain), "The DDS domain"};
    Param<Path> security{this, "security", {}, "The folder that `wrasse certify` made, or nothing"};
    Param<std::string> channels{this, "channels", "", "The channels to carry, with commas between them"};

    Pace pace() const override { return Pace::live; }

    std::shared_ptr<Participant> join_hosts() const {
        Membership membership{.domain = *domain, .name = *host, .security = *security};
        for (const std::string& each : split_list(*hosts)) {
            // Its own name need not resolve: this computer is always admitted.
            if (!each.starts_with(*host + '=')) membership.peers.push_back(each.substr(each.find('=') + 1));
        }
        return join(membership);
    }
};

struct LinkIn final : LinkEnd<Source> {
    Output<Parcel> parcel{this, "parcel", "What has come, on any of the channels"};

    Queue<Bytes> inbox{256};
    std::shared_ptr<Participant> participant;
    std::list<Reader> readers;
    bool has_refused = false;

    void start() override {
        participant = join_hosts();
        for (const std::string& name : unreachable_peers(*participant))
            warn(fmt::format("{} has no address or no route yet; it will be tried until it has", name));
        for (const std::string& channel : split_list(*channels)) {
            readers.emplace_back(participant, channel_topic(channel),
                                 [this](Sample sample) { inbox.push(std::move(sample.bytes)); });
        }
    }

    void produce() override {
        if (refusals(*participant) > 0 && !std::exchange(has_refused, true))
            warn("a participant without a certificate of this authority was refused");
        for (const Bytes& bytes : inbox.take_all()) {
            try {
                parcel.send(cdr::decode<Parcel>(bytes), now());
            } catch (const std::runtime_error& error) {
                warn(fmt::format("a parcel was dropped: {}", error.what()));
            }
        }
    }

    void stop() override {
        readers.clear();
        participant.reset();
    }
};

/// Sends small parcels at once. From its first large one it has a thread, so that an image holds back no command.
class Channel {
public:
    Channel(std::shared_ptr<Participant> participant, const std::string& name)
        : writer_{std::move(participant), channel_topic(name)} {}

    void send(const Parcel& parcel) {
        if (!thread_.joinable() && parcel.bytes.size() > max_small_bytes) {
            thread_ = std::jthread{[this](const std::stop_token& stop) { send_large(stop); }};
        }
        thread_.joinable() ? waiting_.push(parcel) : writer_.write(cdr::encode(parcel));
    }

private:
    static constexpr std::size_t max_small_bytes = 16'384;
    static constexpr std::size_t max_unacknowledged = 2;

    /// On a line that cannot keep up, some parcels arrive whole, where each would otherwise arrive in part.
    void send_large(const std::stop_token& stop) {
        for (std::size_t unacknowledged = 0; !stop.stop_requested();) {
            if (unacknowledged >= max_unacknowledged && writer_.has_only_live_readers()) {
                if (!writer_.flush(20ms)) continue;
                unacknowledged = 0;
            }
            for (const Parcel& large : waiting_.take_all()) {
                writer_.write(cdr::encode(large));
                ++unacknowledged;
            }
        }
    }

    Writer writer_;
    Queue<Parcel> waiting_{2};
    std::jthread thread_;
};

struct LinkOut final : LinkEnd<Node> {
    Input<Parcel> parcel{this, "parcel", "What to send, on one of the channels"};

    std::map<std::string, Channel, std::less<>> open;

    void start() override {
        const auto participant = join_hosts();
        for (const std::string& channel : split_list(*channels)) open.try_emplace(channel, participant, channel);
    }

    void process() override {
        const auto channel = open.find(parcel->channel.view());
        if (channel == open.end())
            throw std::runtime_error{fmt::format("'{}' is not among the channels", parcel->channel.view())};
        channel->second.send(*parcel);
    }

    void stop() override { open.clear(); }
};

WRASSE_NODE(LinkIn, "dds.link_in", "Receives from the other hosts. `wrasse run --host` runs it; a graph need not");
WRASSE_NODE(LinkOut, "dds.link_out", "Sends to the other hosts. `wrasse run --host` runs it; a graph need not");

}  // namespace
}  // namespace wrasse::dds
