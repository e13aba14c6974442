#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "picture.hpp"

namespace wrasse::video {

/// What reading needs from the program around it.
struct ReadContext {
    std::function<bool()> stopping = [] { return false; };  ///< Polled during every wait.
    std::function<void(const std::string&)> note = [](const std::string&) {};
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    int threads = 1;  ///< Of the decoder. On several, FFmpeg overlooks some damage, and hides it differently each time.
    std::chrono::duration<double> timeout{5};                ///< The silence after which a connection counts as lost.
    std::optional<std::chrono::duration<double>> give_up{};  ///< How long to seek a lost connection; else for ever.
    std::string options{};                                   ///< For FFmpeg, as key=value,key=value.
};

/// One pass over one kind of input.
class Reader {
public:
    virtual ~Reader() = default;

    /// The next frame, corrupt or not; nothing at the end or when stopping. Throws Unreadable if the input fails.
    virtual std::optional<Picture> next() = 0;

    virtual void skip(std::uint64_t frames) {
        while (frames > 0 && next()) --frames;
    }

    virtual std::uint64_t reconnections() const { return 0; }

    /// How many frames the pass has, if that is known.
    virtual std::optional<std::uint64_t> length() const { return std::nullopt; }
};

}  // namespace wrasse::video
