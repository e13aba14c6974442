/// What differs between oneDNN 2 and 3.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

namespace wrasse::steering {

/// `geometry` is the source, weights and destination, then the strides and the padding before and after.
template <class... Geometry>
dnnl::convolution_forward::primitive_desc plan_convolution(const dnnl::engine& engine,
                                                           const dnnl::primitive_attr& attributes,
                                                           const Geometry&... geometry) {
    constexpr auto kind = dnnl::prop_kind::forward_inference;
    constexpr auto algorithm = dnnl::algorithm::convolution_direct;
#if DNNL_VERSION_MAJOR >= 3
    return {engine, kind, algorithm, geometry..., attributes};
#else
    return {dnnl::convolution_forward::desc{kind, algorithm, geometry...}, attributes, engine};
#endif
}

}  // namespace wrasse::steering
