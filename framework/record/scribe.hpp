#pragma once

#include "record/format.hpp"
#include "runtime/commons.hpp"

#include <wrasse/mcap.hpp>

#include <map>
#include <set>
#include <unordered_map>

namespace wrasse::record {

/// Turns deeds into dive.mcap. It throws std::runtime_error if the file cannot be written, or if the disk is so full
/// that the run's other files would not fit.
class Scribe {
public:
    /// On the live clock, make it once the run's time has begun.
    explicit Scribe(const Commons& commons);

    void write(const InputFile& file);
    void write(const Deed& deed);
    /// From here on only the messages of deeds are written.
    void write_gap(Time time);
    /// Lets go of the messages that no node can read any more.
    void release_read_messages();
    /// Both give the size of the file.
    std::uint64_t flush();
    std::uint64_t close();
    /// Any thread may call it.
    void sync() const;

private:
    struct Held {
        hosting::Packet packet;
        std::uint64_t number;
    };

    std::uint16_t channel(const std::string& topic, const wrasse_type& type, mcap::Metadata metadata = {});
    void put(std::uint16_t channel, const wrasse_type& type, const void* message, Time due, Time time);
    template <Message T>
    void put(const char* topic, const T& message, Time time);
    void write_event(const Deed& deed);
    void make_sure_of_room(std::size_t bytes);

    const Commons& commons_;
    const std::filesystem::path file_;
    const std::uintmax_t reserve_;
    mcap::Writer writer_;
    const Time epoch_;  ///< The start of the run, since 1970
    std::vector<std::byte> encoded_;
    std::map<std::string, std::uint16_t, std::less<>> own_channels_;
    std::map<std::pair<std::size_t, std::uint32_t>, std::uint16_t> output_channels_;
    std::unordered_map<const void*, Held> held_;  ///< Those that a later event may read
    std::set<std::string> files_;
    std::vector<std::uint64_t> released_;
    std::uint64_t messages_ = 0;
    Time latest_logged_{};
    std::uintmax_t room_ = 0;
    bool has_gap_ = false;
};

}  // namespace wrasse::record
