#pragma once

#include "replay/recording.hpp"
#include "runtime/deed.hpp"

#include <deque>
#include <fstream>

namespace wrasse::replay {

/// In an open-loop replay, holds each number that a running node sends against the one that was in force at that time
/// in the recording, and writes both to comparison.csv.
class Comparison final : public Audience {
public:
    /// How one output compares.
    struct Output {
        std::string name;
        std::uint64_t messages = 0;
        std::uint64_t different = 0;
        Time first_difference{};
        std::string worst_field{};
        double worst = 0;
    };

    Comparison(const Recording& recording, const Graph& graph, const std::filesystem::path& folder);

    void hear(const Deed& deed) override;
    /// Throws std::runtime_error if the file could not be written or the recording read.
    std::vector<Output> close();

private:
    struct Track {
        const wrasse_type* type;
        Output output;
        std::deque<hosting::Packet> recorded{};  ///< The one in force, and those read ahead
        Time last = Time::min();                 ///< Of the last message replayed
    };

    void compare(Track& track, const hosting::Packet& packet, Time due);
    bool read_next();

    const Recording& recording_;
    const Graph& graph_;
    std::map<std::pair<std::size_t, std::uint32_t>, Track> tracks_;
    std::map<const mcap::Channel*, Track*> channels_;
    mcap::Reader reader_;
    Time read_until_{};
    std::ofstream csv_;
    std::string failure_;
};

}  // namespace wrasse::replay
