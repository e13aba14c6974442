#include "camera.hpp"

#include <linux/videodev2.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace wrasse::video {
namespace {

class Driver {
public:
    Driver(int frames_before_fault, int fault) : frames_before_fault_(frames_before_fault), fault_(fault) {}

    /// Returns 0 or an errno.
    int answer(int file, unsigned request, void* argument) {
        switch (request) {
            case VIDIOC_QUERYCAP:
                return open(file, *static_cast<v4l2_capability*>(argument));
            case VIDIOC_G_FMT:
                static_cast<v4l2_format*>(argument)->fmt.pix = format_;
                return 0;
            case VIDIOC_S_FMT:
                return set_format(static_cast<v4l2_format*>(argument)->fmt.pix);
            case VIDIOC_REQBUFS:
                static_cast<v4l2_requestbuffers*>(argument)->count = buffers;
                return 0;
            case VIDIOC_QUERYBUF:
                return describe(*static_cast<v4l2_buffer*>(argument));
            case VIDIOC_QBUF:
                queued_.push_back(static_cast<v4l2_buffer*>(argument)->index);
                return 0;
            case VIDIOC_DQBUF:
                return capture(file, *static_cast<v4l2_buffer*>(argument));
            case VIDIOC_G_INPUT:
            case VIDIOC_S_INPUT:
            case VIDIOC_ENUMINPUT:
            case VIDIOC_STREAMON:
            case VIDIOC_STREAMOFF:
                return 0;
            default:
                return ENOTTY;
        }
    }

private:
    static constexpr int buffers = 4;
    static constexpr int buffer_bytes = 1 << 16;

    /// Puts a file in the device's place, so that what is written to it shows in the mapped buffers.
    int open(int file, v4l2_capability& capability) {
        const int memory = memfd_create("camera", 0);
        if (ftruncate(memory, buffers * buffer_bytes) != 0 || dup2(memory, file) < 0) return errno;
        close(memory);
        capability.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        queued_.clear();
        frame_ = 0;
        return 0;
    }

    int set_format(v4l2_pix_format& wanted) {
        wanted.pixelformat = V4L2_PIX_FMT_YUYV;
        wanted.field = V4L2_FIELD_NONE;
        format_ = wanted;
        return 0;
    }

    static int describe(v4l2_buffer& buffer) {
        buffer.length = buffer_bytes;
        buffer.m.offset = buffer.index * buffer_bytes;
        return 0;
    }

    int capture(int file, v4l2_buffer& buffer) {
        if (frame_ == frames_before_fault_) return fault_;
        if (queued_.empty()) return EAGAIN;
        buffer.index = queued_.front();
        queued_.pop_front();
        std::vector<std::uint8_t> pixels(format_.width * format_.height * 2, 128);
        for (std::size_t i = 0; i < pixels.size(); i += 2) pixels[i] = 16 + (20 + 5 * frame_) * 219 / 255;
        buffer.bytesused = pwrite(file, pixels.data(), pixels.size(), buffer.index * buffer_bytes);
        buffer.timestamp = {.tv_sec = 1000 + frame_ / 25, .tv_usec = frame_ % 25 * 40'000};
        ++frame_;
        return 0;
    }

    int frames_before_fault_;
    int fault_;
    v4l2_pix_format format_ = [] {
        v4l2_pix_format format{};
        format.width = 64;
        format.height = 48;
        return format;
    }();
    std::deque<unsigned> queued_;
    int frame_ = 0;
};

std::optional<Driver> driver;

}  // namespace

MockCamera::MockCamera(int frames_before_fault, int fault) { driver.emplace(frames_before_fault, fault); }
MockCamera::~MockCamera() { driver.reset(); }

/// Takes the place of the C library's throughout the test program.
extern "C" int ioctl(int file, unsigned long request, ...) noexcept {
    va_list arguments;
    va_start(arguments, request);
    void* argument = va_arg(arguments, void*);
    va_end(arguments);
    if (!driver || _IOC_TYPE(request) != 'V') return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
    errno = driver->answer(file, request, argument);
    return errno == 0 ? 0 : -1;
}

}  // namespace wrasse::video
