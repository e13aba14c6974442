#include "replay/recording.hpp"

#include "runtime/run_folder.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>

namespace wrasse::replay {
namespace {

namespace fs = std::filesystem;

std::string label(const mcap::Channel& channel, const std::string& key) {
    const auto found = channel.metadata.find(key);
    return found == channel.metadata.end() ? "" : found->second;
}

}  // namespace

Recording::Recording(const fs::path& place) : file{fs::is_directory(place) ? place / recording_file : place} {
    if (!fs::exists(file)) {
        throw WrongCall{fmt::format("there is no recording {}; `wrasse run --record` makes one", file.string())};
    }
    try {
        read_setup();
    } catch (const WrongCall&) {
        throw;
    } catch (const std::runtime_error& unreadable) {
        throw WrongCall{unreadable.what()};
    } catch (const std::exception& malformed) {
        throw WrongCall{fmt::format("{} has a damaged description of its run: {}", file.string(), malformed.what())};
    }
}

void Recording::read_setup() {
    mcap::Reader reader = read([](const mcap::Channel& channel) {
        return channel.topic == record::changes_topic || channel.topic == record::files_topic;
    });
    const mcap::Metadata* setup = reader.metadata(record::setup_record);
    if (setup == nullptr) {
        throw WrongCall{
            fmt::format("{0} holds no run of Wrasse's, or is cut off before one begins. Its images can still "
                        "be any graph's camera: wrasse run GRAPH --set camera.uri={0}",
                        file.string())};
    }
    if (setup->at("version") != std::to_string(record::format_version)) {
        throw WrongCall{fmt::format("{} is a recording of version {}, and this Wrasse reads version {}", file.string(),
                                    setup->at("version"), record::format_version)};
    }
    graph_file = setup->at("graph_file");
    graph = Json::parse(setup->at("graph"));
    wrasse_version = setup->at("wrasse");
    kernels = setup->at("kernels");
    seed = std::stoull(setup->at("seed"));
    threads = std::stoul(setup->at("threads"));
    clock = setup->at("clock") == name(Clock::live) ? Clock::live : Clock::stepped;
    epoch_ = Time{std::stoll(setup->at("epoch_ns"))};

    while (const std::optional<mcap::Message> message = reader.next()) {
        if (message->channel->topic == record::files_topic) {
            const auto input = cdr::decode<record::InputFile>(message->data);
            files.emplace(input.path.view(), input);
        } else {
            const auto change = cdr::decode<record::NodeChange>(message->data);
            changes.push_back({due(*message), std::string{change.node.view()}, std::string{change.param.view()},
                               Json::parse(change.resolved.view())});
        }
    }
}

hosting::Packet Recording::decode(const mcap::Message& message, const wrasse_type& type) const {
    return hosting::decode(type, message.data, Time{message.publish_time} - epoch_);
}

std::string node_of(const mcap::Channel& channel) { return label(channel, "node"); }

std::optional<std::uint32_t> find_output(const mcap::Channel& channel, const wrasse_node_type& node) {
    const auto output = hosting::index_of(hosting::outputs(node), label(channel, "output"));
    return output && channel.schema == cdr::schema(*node.outputs[*output].type) ? output : std::nullopt;
}

std::uint32_t output_of(const mcap::Channel& channel, const wrasse_node_type& node) {
    if (const auto output = find_output(channel, node)) return *output;
    throw std::runtime_error{fmt::format("'{}' no longer sends {} as it was recorded; use that build of its plugin",
                                         node_of(channel), channel.topic)};
}

}  // namespace wrasse::replay
