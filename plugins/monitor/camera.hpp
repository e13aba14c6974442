#pragma once

#include "message.hpp"

#include <map>
#include <optional>

namespace wrasse::monitor {

/// One output's last few messages, which wait for others of the same time.
class Reel {
public:
    static constexpr std::size_t most_messages = 32;
    static constexpr std::size_t most_bytes = 96 << 20;  ///< The newest is kept whatever its size

    void add(Encoded message);
    /// But for the last `spare` of them.
    void forget_before(Time time, std::ptrdiff_t spare);
    const Encoded* at(Time time) const;
    const std::map<Time, Encoded>& messages() const { return messages_; }

private:
    std::map<Time, Encoded> messages_;
};

/// A line of JSON that tells the frame's time and overlays, then the frame as a JPEG.
struct Slide {
    std::uint64_t serial = 0;  ///< Differs from one of a camera's slides to the next
    std::string bytes;
};

enum class Detail { small, full };

/// One image output, with the topics and steering that were found in its frames.
class Camera {
public:
    /// However many pages ask, and however often.
    static constexpr std::chrono::milliseconds least_interval{150};
    /// How long a frame waits for its overlays before a newer one is shown without.
    static constexpr std::chrono::milliseconds overlay_patience{1500};

    /// An Image, a Topics or a Steering.
    void add(Encoded message);
    /// Lets go of the frames that its overlays have passed, unless they are from `needed` on.
    void tidy(Time needed);
    const Reel& frames() const { return frames_; }

    /// The newest frame with the most overlays. An overlay is never drawn on another frame than its own.
    const std::optional<Slide>& slide(Detail detail, Clock::time_point now = Clock::now());

private:
    struct Screen {
        std::optional<Slide> slide;
        std::pair<Time, int> frame_and_overlays{Time::min(), 0};
        Clock::time_point made{};
    };

    int overlays_of(Time time) const;
    std::string render(const Encoded& frame, Detail detail, std::uint64_t serial) const;

    Reel frames_;
    Reel topics_;
    Reel steering_;
    std::map<Detail, Screen> screens_;
    std::uint64_t slides_made_ = 0;
};

}  // namespace wrasse::monitor
