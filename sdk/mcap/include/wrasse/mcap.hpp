/// MCAP files, written and read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::mcap {

using Metadata = std::map<std::string, std::string>;

struct Channel {
    std::string topic;
    std::string message_encoding;  ///< "cdr"
    std::string schema_name;       ///< "sensor_msgs/msg/Image"
    std::string schema_encoding;   ///< "ros2msg"
    std::string schema;
    Metadata metadata{};
};

struct Message {
    const Channel* channel;  ///< Lives as long as the reader
    std::uint64_t log_time;
    std::uint64_t publish_time;
    std::span<const std::byte> data;  ///< Until the next message is read
};

struct Tally {
    Channel channel;
    std::uint64_t messages;
};

/// The file is a whole MCAP file at every moment, and has an index once it is closed.
///
/// Every failure is a std::runtime_error that names the file and the cause. What was flushed before it stays readable,
/// and a failure of the disk ends the writing: later calls throw it again.
class Writer {
public:
    /// Never overwrites a file.
    Writer(const std::filesystem::path& file, std::string_view profile, std::string_view library);
    /// Closes the file if it can.
    ~Writer();

    std::uint16_t add(const Channel& channel);
    /// Flushes, so that the record keeps its place among the messages.
    void add_metadata(std::string_view name, const Metadata& metadata);
    /// Where `log_time` falls from one topic to another, rosbags reads a file that was not closed only topic by topic.
    void write(std::uint16_t channel, std::uint64_t log_time, std::uint64_t publish_time,
               std::span<const std::byte> data);
    /// Hands all that was written to the system, so that it survives the process. Also happens by itself as chunks
    /// fill.
    void flush();
    /// Waits for the disk, so that what was flushed survives a loss of power. Any thread may call it, even after
    /// close().
    void sync() const;
    /// Adds the index.
    void close();
    /// Of the file so far, in bytes.
    std::uint64_t size() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Reads in the order of writing, in constant memory, and needs no index. Throws a std::runtime_error that names the
/// file if it cannot be read, is not MCAP, or has an unknown compression. Damage is no error: the messages end there.
class Reader {
public:
    /// Messages of other channels are passed over, and with an index so are whole chunks.
    explicit Reader(const std::filesystem::path& file, std::function<bool(const Channel&)> wanted = {});
    Reader(Reader&&) noexcept;
    Reader& operator=(Reader&&) noexcept;
    ~Reader();

    std::optional<Message> next();
    /// Of the metadata records met so far, which after construction are those before the first chunk. Null if none.
    const Metadata* metadata(std::string_view name) const;
    /// Once next() has given nothing: whether the messages end at a cut, at damage, or in a file that was never closed.
    bool is_cut_off() const;
    /// What wrote the file.
    const std::string& library() const;

    /// Every channel that has messages, with their number: from the summary, or else by a walk through the file.
    std::vector<Tally> tally() const;
    /// Changes which channels are wanted.
    void select(std::function<bool(const Channel&)> wanted);
    /// Passes over wanted messages, by the indexes where there are some. Gives how many, which is fewer at the end.
    std::uint64_t skip(std::uint64_t count);
    /// Once next() has given nothing: goes on after damage, if an index shows where, and gives how many wanted messages
    /// were lost with it.
    std::optional<std::uint64_t> pass_damage();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace wrasse::mcap
