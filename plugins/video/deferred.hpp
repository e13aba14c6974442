#pragma once
/// The functions of FFmpeg's libraries of codecs and formats, which are loaded at the first call.
///
/// They bring some 120 other libraries with them, which would cost a command that only describes or checks a node most
/// of its time. Within our namespace these names hide FFmpeg's own. A function that is not listed here still works, but
/// has its library loaded with the plugin.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <dlfcn.h>

namespace wrasse::video {

/// Each gives the library's handle, or throws std::runtime_error. They are never closed.
void* libavcodec();
void* libavformat();
void* libavdevice();

#define WRASSE_DEFER(library, function)                                                                 \
    inline constexpr auto function = [](auto... arguments) {                                            \
        static const auto found = reinterpret_cast<decltype(&::function)>(dlsym(library(), #function)); \
        return found(arguments...);                                                                     \
    }

WRASSE_DEFER(libavcodec, av_new_packet);
WRASSE_DEFER(libavcodec, av_packet_alloc);
WRASSE_DEFER(libavcodec, av_packet_free);
WRASSE_DEFER(libavcodec, av_packet_rescale_ts);
WRASSE_DEFER(libavcodec, av_packet_unref);
WRASSE_DEFER(libavcodec, avcodec_alloc_context3);
WRASSE_DEFER(libavcodec, avcodec_descriptor_get);
WRASSE_DEFER(libavcodec, avcodec_find_decoder);
WRASSE_DEFER(libavcodec, avcodec_find_encoder_by_name);
WRASSE_DEFER(libavcodec, avcodec_free_context);
WRASSE_DEFER(libavcodec, avcodec_get_name);
WRASSE_DEFER(libavcodec, avcodec_open2);
WRASSE_DEFER(libavcodec, avcodec_parameters_from_context);
WRASSE_DEFER(libavcodec, avcodec_parameters_to_context);
WRASSE_DEFER(libavcodec, avcodec_receive_frame);
WRASSE_DEFER(libavcodec, avcodec_receive_packet);
WRASSE_DEFER(libavcodec, avcodec_send_frame);
WRASSE_DEFER(libavcodec, avcodec_send_packet);

WRASSE_DEFER(libavformat, av_find_best_stream);
WRASSE_DEFER(libavformat, av_find_input_format);
WRASSE_DEFER(libavformat, av_guess_frame_rate);
WRASSE_DEFER(libavformat, av_match_ext);
WRASSE_DEFER(libavformat, av_read_frame);
WRASSE_DEFER(libavformat, av_write_frame);
WRASSE_DEFER(libavformat, av_write_trailer);
WRASSE_DEFER(libavformat, avformat_alloc_context);
WRASSE_DEFER(libavformat, avformat_alloc_output_context2);
WRASSE_DEFER(libavformat, avformat_close_input);
WRASSE_DEFER(libavformat, avformat_find_stream_info);
WRASSE_DEFER(libavformat, avformat_free_context);
WRASSE_DEFER(libavformat, avformat_index_get_entries_count);
WRASSE_DEFER(libavformat, avformat_index_get_entry);
WRASSE_DEFER(libavformat, avformat_new_stream);
WRASSE_DEFER(libavformat, avformat_open_input);
WRASSE_DEFER(libavformat, avformat_write_header);
WRASSE_DEFER(libavformat, avio_closep);
WRASSE_DEFER(libavformat, avio_feof);
WRASSE_DEFER(libavformat, avio_find_protocol_name);
WRASSE_DEFER(libavformat, avio_open);
WRASSE_DEFER(libavformat, avio_size);

}  // namespace wrasse::video
