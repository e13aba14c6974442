#pragma once

#include "graph/json.hpp"
#include "graph/resolve.hpp"
#include "record/format.hpp"
#include "runtime/options.hpp"

#include <wrasse/mcap.hpp>

#include <map>

namespace wrasse::replay {

/// A run's dive.mcap, and how that run was set up.
class Recording {
public:
    /// `place` is the file or its folder. Throws WrongCall if it is no recording of Wrasse's.
    explicit Recording(const std::filesystem::path& place);

    mcap::Reader read(std::function<bool(const mcap::Channel&)> wanted = {}) const {
        return mcap::Reader{file, std::move(wanted)};
    }
    /// When the message reached its readers.
    Time due(const mcap::Message& message) const { return Time{message.log_time} - epoch_; }
    hosting::Packet decode(const mcap::Message& message, const wrasse_type& type) const;

    std::filesystem::path file;
    std::filesystem::path graph_file;
    Json graph;  ///< Resolved
    std::string wrasse_version;
    std::string kernels;
    std::uint64_t seed = 0;
    unsigned threads = 1;
    Clock clock = Clock::stepped;

    struct TimedChange {
        Time time;
        std::string node;
        std::string param;
        Json resolved;
    };
    std::vector<TimedChange> changes;
    std::map<std::string, record::InputFile> files;

private:
    void read_setup();

    Time epoch_{};
};

/// The path of the node whose messages a channel carries. Empty for the recording's own channels.
std::string node_of(const mcap::Channel& channel);

/// Which output of that node it is. Throws std::runtime_error if the output has gone or changed since.
std::uint32_t output_of(const mcap::Channel& channel, const wrasse_node_type& node);

/// Nothing if the node has no such output now, or not of that type.
std::optional<std::uint32_t> find_output(const mcap::Channel& channel, const wrasse_node_type& node);

}  // namespace wrasse::replay
