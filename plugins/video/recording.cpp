#include "recording.hpp"

#include <fmt/format.h>

namespace wrasse::video {

Recording::Recording(const Address& address, const ReadContext& context, std::uint64_t first)
    : address_(address), context_(context), position_(first) {
    open_at_position();
    length_ = decoder_->input().length();
}

void Recording::open_at_position() {
    decoder_.reset();
    const bool can_search = position_ > 0 && address_.kind == Address::Kind::file;
    const auto bookmark = can_search ? Decoder::find(position_, address_, context_) : std::nullopt;
    decoder_.emplace(address_, context_, bookmark.value_or(Decoder::Bookmark{}));
    for (std::uint64_t passed = 0; !bookmark && passed < position_ && decoder_->next();) ++passed;
}

std::optional<Picture> Recording::next() {
    if (!cut_off_) {
        std::optional<Picture> picture;
        try {
            picture = decoder_->next();
        } catch (const Unreadable& error) {
            if (address_.kind != Address::Kind::download || context_.stopping()) throw;
            context_.warn(fmt::format("lost {} ({}); reconnecting", address_.shown, error.what()));
            open_at_position();
            picture = decoder_->next();
            ++reconnections_;
        }
        ++position_;
        if (picture) return picture;
        cut_off_ = decoder_->input().frames_cut_off();
    }
    if (*cut_off_ == 0) return std::nullopt;
    --*cut_off_;
    return Picture{.fault = "the file is cut short", .source = address_.name};
}

}  // namespace wrasse::video
