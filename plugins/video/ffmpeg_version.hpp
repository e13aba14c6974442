#pragma once
/// What differs between FFmpeg 5.1 and 7.

#include <cstdint>

#include "ffmpeg.hpp"

namespace wrasse::video {

#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
WRASSE_DEFER(libavcodec, av_packet_side_data_get);

/// The container's 3 x 3 matrix for showing a stream upright, or null.
inline const std::uint8_t* display_matrix(const AVStream& stream) {
    const AVPacketSideData* data = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return data ? data->data : nullptr;
}
#else
WRASSE_DEFER(libavformat, av_stream_get_side_data);

inline const std::uint8_t* display_matrix(const AVStream& stream) {
    return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
}
#endif

}  // namespace wrasse::video
