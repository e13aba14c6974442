/// Kalibr's files.
#include "fuzzer.hpp"

#include "common/kalibr.hpp"

namespace wrasse::fuzz {

static void read_calibration(std::string_view bytes) {
    const common::KalibrCamera camera = common::read_kalibr_camera(as_file(bytes, "input.yaml"), "cam0");
    insist(!camera.to_imu || camera.to_imu->linear().isUnitary(1e-6), "a transform is rigid");
}

Fuzzer calibration_fuzzer() {
    return {
        read_calibration,
        {"cam0:\n  T_cam_imu: &a\n  - [0, -1, 0, 0.1]\n  - [0, 0, -1, 0]\n  - [1, 0, 0, 0]\n  - [0, 0, 0, 1]\n"
         "  T_cn_cnm1: *a\n  camera_model: pinhole\n  intrinsics: [400, 400, 320, 240]\n  timeshift_cam_imu: 0.01\n"},
        "T_imu_cam: distortion_model: distortion_coeffs: resolution: .nan .inf 1e308 ~ !!binary %YAML:1.0 --- <<: ?"};
}

}  // namespace wrasse::fuzz
