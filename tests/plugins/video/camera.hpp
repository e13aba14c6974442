#pragma once

#include <cerrno>

namespace wrasse::video {

/// While this lives, `device` answers as a V4L2 camera that shows the numbered video in YUYV, from frame 0 each time
/// that it is opened. It stands in for the kernel, so FFmpeg's real driver runs.
class MockCamera {
public:
    static constexpr const char* device = "/dev/zero";

    /// After `frames_before_fault` frames, asking for another gives the error `fault`.
    explicit MockCamera(int frames_before_fault = 40, int fault = EAGAIN);
    MockCamera(const MockCamera&) = delete;
    MockCamera& operator=(const MockCamera&) = delete;
    ~MockCamera();
};

}  // namespace wrasse::video
