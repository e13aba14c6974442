#pragma once

#include <opencv2/core/mat.hpp>

namespace wrasse::resnet {

/// On the calling thread. cv::gemm calls whichever BLAS is installed, which may start threads or have no vector code.
cv::Mat1f matrix_product(const cv::Mat1f& left, const cv::Mat1f& right);

}  // namespace wrasse::resnet
