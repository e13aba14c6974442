#pragma once

#include "support/files.hpp"

namespace wrasse::testing {

/// The weights of timm/resnet18.a1_in1k, which `./dev test` downloads.
inline std::filesystem::path resnet18_file() { return build_folder() / "models/resnet18.a1_in1k.safetensors"; }

}  // namespace wrasse::testing

/// Begins a test that reads those weights. Without them it is skipped, except in CI, where it fails.
#define WRASSE_NEEDS_RESNET18()                                                                     \
    if (!std::filesystem::exists(::wrasse::testing::resnet18_file())) {                             \
        ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs " << ::wrasse::testing::resnet18_file(); \
        GTEST_SKIP() << "./dev test downloads " << ::wrasse::testing::resnet18_file();              \
    }                                                                                               \
    static_assert(true)
