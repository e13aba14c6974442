#include "deferred.hpp"

extern "C" {
#include <libavdevice/version.h>
}

#include <stdexcept>
#include <string>

namespace wrasse::video {
namespace {

void* load_library(const char* name) {
    if (void* library = dlopen(name, RTLD_NOW)) return library;
    throw std::runtime_error(std::string("cannot load FFmpeg, so install it again: ") + dlerror());
}

}  // namespace

void* libavcodec() {
    static void* const library = load_library("libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR));
    return library;
}

void* libavformat() {
    libavcodec();  // Apart, each has fewer libraries to search for its symbols.
    static void* const library = load_library("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR));
    return library;
}

void* libavdevice() {
    static void* const library = load_library("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR));
    return library;
}

}  // namespace wrasse::video
