#pragma once

#include <deque>
#include <limits>

#include "demuxer.hpp"

namespace wrasse::video {

/// Decodes one open input.
class Decoder {
public:
    /// Where a frame lies in a file.
    struct Bookmark {
        std::uint64_t key_packet = 0;  ///< How many packets precede the key frame that it needs.
        std::int64_t pts = std::numeric_limits<std::int64_t>::min();
    };

    /// Finds a frame from the packets' times, decoding nothing. Fails where those do not tell, or past the end.
    static std::optional<Bookmark> find(std::uint64_t frame, const Address& address, const ReadContext& context);

    Decoder(const Address& address, const ReadContext& context, Bookmark start);

    /// The next frame, corrupt or not; nothing at the end. Throws Unreadable if the input fails or stalls.
    std::optional<Picture> next();

    const Demuxer& input() const { return demuxer_; }

private:
    void open_codec();
    bool feed();
    Picture describe(Owned<AVFrame> frame) const;

    Demuxer demuxer_;
    std::string source_;
    int threads_;
    std::int64_t first_pts_;
    Owned<AVCodecContext> codec_;
    std::deque<std::int64_t> reported_;  ///< The latest packets that failed, whose frames may yet come out.
};

}  // namespace wrasse::video
