#include "stream.hpp"

#include <thread>

#include <fmt/format.h>

namespace wrasse::video {

std::optional<Picture> LiveStream::receive() {
    std::optional<Picture> picture;
    if (decoder_) {
        picture = decoder_->next();
    } else {
        decoder_.emplace(address_, context_, Decoder::Bookmark{});
        // What precedes the first key frame cannot be decoded, and is no fault.
        for (int passed = 0; (picture = decoder_->next()) && !picture->pixels; ++passed) {
            if (passed == 1000) throw Unreadable("none of its frames can be decoded");
        }
    }
    if (!picture && !decoder_->input().is_finite()) throw Unreadable("the sender closed it");
    return picture;
}

std::optional<Picture> LiveStream::next() {
    using Clock = std::chrono::steady_clock;
    Clock::time_point since = Clock::now();
    bool is_lost = false;
    while (!context_.stopping()) {
        try {
            std::optional<Picture> picture = receive();
            reconnections_ += is_lost;
            has_worked_ = true;
            return picture;
        } catch (const Unreadable& error) {
            decoder_.reset();
            if (context_.stopping()) break;
            if (has_worked_ && !is_lost) {
                is_lost = true;
                since = Clock::now();
                context_.warn(fmt::format("lost {} ({}); reconnecting", address_.shown, error.what()));
            }
            // A sender that is started together with this program gets one time-out to appear.
            const auto patience = has_worked_ ? context_.give_up : context_.timeout;
            if (patience && Clock::now() - since >= *patience) throw;
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }
    return std::nullopt;
}

}  // namespace wrasse::video
