/// Messages to write, and the same read back.
#pragma once

#include <wrasse/mcap.hpp>

#include <random>

namespace wrasse::mcap {

struct Entry {
    std::string topic;
    std::uint64_t time;
    std::string data;

    bool operator==(const Entry&) const = default;
};
using Log = std::vector<Entry>;

/// Random bytes on /a, /b and /c, at the times 1000, 1001 and so on.
inline Log random_log(std::size_t count, std::size_t most_bytes, unsigned seed = 1) {
    std::mt19937 random(seed);
    Log log;
    for (std::size_t i = 0; i < count; ++i) {
        log.push_back({{'/', static_cast<char>('a' + random() % 3)}, 1000 + i, {}});
        log.back().data.resize(random() % (most_bytes + 1));
        for (char& byte : log.back().data) byte = static_cast<char>(random());
    }
    return log;
}

/// Adds each channel at its first message, and calls `flushed` with the number of messages so far.
inline void write_log(
    Writer& writer, const Log& log, std::size_t per_flush,
    const std::function<void(std::size_t)>& flushed = [](std::size_t) {}) {
    std::map<std::string, std::uint16_t> ids;
    for (std::size_t count = 0; const auto& [topic, time, data] : log) {
        if (!ids.contains(topic)) ids[topic] = writer.add({topic, "cdr", "test_msgs/msg/Byte", "ros2msg", "uint8 x"});
        writer.write(ids[topic], time, time - 1, std::as_bytes(std::span(data)));
        if (++count % per_flush != 0) continue;
        writer.flush();
        flushed(count);
    }
}

inline Log read_log(Reader& reader) {
    Log log;
    while (const auto message = reader.next()) {
        log.push_back({message->channel->topic,
                       message->log_time,
                       {reinterpret_cast<const char*>(message->data.data()), message->data.size()}});
    }
    return log;
}

inline Log read_log(const std::filesystem::path& file) {
    Reader reader(file);
    return read_log(reader);
}

inline Log first(const Log& log, std::size_t count) { return {log.begin(), log.begin() + std::min(count, log.size())}; }

inline Log on_topic(Log log, const std::string& topic) {
    std::erase_if(log, [&](const Entry& entry) { return entry.topic != topic; });
    return log;
}

inline bool is_b(const Channel& channel) { return channel.topic == "/b"; }

}  // namespace wrasse::mcap
