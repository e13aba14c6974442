#pragma once

#include <chrono>
#include <cstdio>

#include "address.hpp"
#include "reader.hpp"

namespace wrasse::video {

/// The video packets of one open file, connection or camera. Every wait ends when the run stops or the input stalls.
class Demuxer {
public:
    /// Throws Unreadable. The arguments must outlive the demuxer.
    Demuxer(const Address& address, const ReadContext& context);
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;

    /// The next packet, or null at the end. Throws Unreadable if the input fails or stalls.
    Owned<AVPacket> next();

    /// The stream that the packets belong to. That of a live input is known only after its first packet.
    AVStream& stream() const { return *format_->streams[index_]; }

    /// The usual ns between frames, or 0 if unknown.
    std::int64_t period() const;

    /// How many frames a recording says that it has.
    std::optional<std::uint64_t> length() const;

    /// Whether the input has a known size, so that its end is no lost connection.
    bool is_finite() const;

    /// Once the packets have ended: how many more frames the file's index or header promised.
    int frames_cut_off() const;

private:
    struct Close {
        void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::string open_pipe();
    void choose_stream();
    void restart_timeout();
    std::optional<double> promised_end() const;
    bool is_interrupted() const;
    int check(int status) const;

    const Address& address_;
    const ReadContext& context_;
    std::chrono::steady_clock::time_point heard_;
    std::unique_ptr<std::FILE, Close> pipe_;
    std::unique_ptr<AVFormatContext, Close> format_;
    int index_ = -1;
    double reached_ = 0;  ///< The latest time, in seconds, that a packet of any stream has covered
};

}  // namespace wrasse::video
