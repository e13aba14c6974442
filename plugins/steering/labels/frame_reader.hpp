#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "labels.hpp"

namespace wrasse {
class Harness;
}

namespace wrasse::steering {

/// Reads the frames that labels name. A reader serves one thread.
class FrameReader {
public:
    FrameReader();
    ~FrameReader();

    /// Upright, 8 bits, BGR or grey; empty past the end of a video. Throws std::runtime_error if the file or the frame
    /// cannot be read. A video's frames come fastest in rising order.
    cv::Mat read(const FrameId& id);

private:
    void open(const FrameId& id);
    cv::Mat next();

    std::unique_ptr<Harness> source_;
    FrameId position_;  ///< Of the frame that `source_` sends next.
};

}  // namespace wrasse::steering
