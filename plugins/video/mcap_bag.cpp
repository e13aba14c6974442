#include <strings.h>
#include <wrasse/mcap.hpp>
#include <wrasse/mcap/bag_address.hpp>

#include <algorithm>

#include "bag.hpp"

namespace wrasse::video {
namespace {

class McapBag : public Bag {
public:
    explicit McapBag(const std::filesystem::path& file) : reader_(file) {}

    std::vector<Connection> connections() const override {
        std::vector<Connection> connections;
        for (const auto& [channel, messages] : reader_.tally()) {
            connections.push_back(
                {mcap::absolute_topic(channel.topic), channel.schema_name, channel.message_encoding, messages});
        }
        return connections;
    }

    void select(const std::string& topic) override {
        reader_.select([topic](const mcap::Channel& channel) { return mcap::absolute_topic(channel.topic) == topic; });
    }

    std::optional<Message> next() override {
        while (lost_ == 0) {
            if (const auto message = reader_.next()) {
                return Message{message->channel->schema_name, message->channel->message_encoding,
                               static_cast<std::int64_t>(message->log_time), message->data};
            }
            if (!pass_damage()) return std::nullopt;
        }
        --lost_;
        throw mcap::Damage("its chunk is damaged");
    }

    void skip(std::uint64_t count) override {
        do {
            const std::uint64_t of_lost = std::min(count, lost_);
            lost_ -= of_lost;
            count -= of_lost;
            count -= reader_.skip(count);
        } while (count > 0 && pass_damage());
    }

    bool is_cut_off() const override { return reader_.is_cut_off(); }
    bool is_from_wrasse() const override { return strncasecmp(reader_.library().c_str(), "wrasse", 6) == 0; }

    std::string graph() const override {
        const mcap::Metadata* ours = reader_.metadata("wrasse");
        return ours != nullptr && ours->contains("graph") ? ours->at("graph") : "";
    }

private:
    bool pass_damage() {
        const auto lost = reader_.pass_damage();
        lost_ = lost.value_or(0);
        return lost.has_value();
    }

    mcap::Reader reader_;
    std::uint64_t lost_ = 0;  ///< With a damaged chunk, and not yet reported
};

}  // namespace

std::unique_ptr<Bag> open_mcap_bag(const std::filesystem::path& file) { return std::make_unique<McapBag>(file); }

}  // namespace wrasse::video
