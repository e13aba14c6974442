/// Topics of encoded messages, on Fast DDS.
#pragma once

#include <wrasse/message.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace wrasse::dds {

/// Beyond it, a domain's ports would pass 65535.
inline constexpr int max_domain = 232;

/// Readers and writers with equal memberships share one participant.
struct Membership {
    int domain = 0;
    std::vector<std::string> peers{};
    std::string name{};
    std::filesystem::path security{};  ///< The folder with the certificate of `name`, or empty

    auto operator<=>(const Membership&) const = default;
};

struct Topic {
    std::string name;
    std::string type;
    bool is_reliable = true;  ///< Whether losses among the last few messages are made good
};

struct Sample {
    std::vector<std::byte> bytes;  ///< CDR, with its header
    std::uint64_t writer = 0;
    Time written{};  ///< Since 1970, on the writer's clock
};

class Participant;

/// Throws std::runtime_error with the cause, as the constructors below do.
std::shared_ptr<Participant> join(const Membership& membership);
/// The peers that have no address yet, or no route to it.
std::vector<std::string> unreachable_peers(const Participant& participant);
/// How often another participant has failed to prove who it is.
std::size_t refusals(const Participant& participant);

class Writer {
public:
    Writer(std::shared_ptr<Participant> participant, const Topic& topic);
    ~Writer();

    /// Sends on this thread, and waits for no reader.
    void write(const std::vector<std::byte>& bytes);
    /// Waits until the reliable readers have everything, and says whether they have.
    bool flush(Time patience);
    /// Whether each reader has been heard from just now, so that it is worth waiting for.
    bool has_only_live_readers() const;
    int readers() const;

private:
    struct Entity;
    std::unique_ptr<Entity> entity_;
};

class Reader {
public:
    /// Calls `take` on the network's thread, where it must be brief.
    Reader(std::shared_ptr<Participant> participant, const Topic& topic, std::function<void(Sample)> take);
    ~Reader();

    /// How many writers of the topic cannot be heard, as they offer too little.
    int incompatible_writers() const;

private:
    struct Entity;
    std::unique_ptr<Entity> entity_;
};

}  // namespace wrasse::dds
