# The simulator's cameras, as Kalibr would give them, for images of any width. The IMU's readings are 0.02 s late.
cam0:  # left
  T_cam_imu:
  - [0, -1, 0, 0.05]
  - [0, 0, -1, 0]
  - [1, 0, 0, -0.32]
  - [0, 0, 0, 1]
  camera_model: pinhole
  intrinsics: [236.788, 235.848, 319.5, 239.5]
  distortion_model: radtan
  distortion_coeffs: [0, 0, 0, 0]
  resolution: [640, 480]
  timeshift_cam_imu: 0.02
cam1:  # right
  T_cam_imu:
  - [0, -1, 0, -0.05]
  - [0, 0, -1, 0]
  - [1, 0, 0, -0.32]
  - [0, 0, 0, 1]
  T_cn_cnm1:
  - [1, 0, 0, -0.1]
  - [0, 1, 0, 0]
  - [0, 0, 1, 0]
  - [0, 0, 0, 1]
  camera_model: pinhole
  intrinsics: [236.788, 235.848, 319.5, 239.5]
  distortion_model: radtan
  distortion_coeffs: [0, 0, 0, 0]
  resolution: [640, 480]
  timeshift_cam_imu: 0.02
cam2:  # down
  T_cam_imu:
  - [0, -1, 0, 0]
  - [-1, 0, 0, -0.27]
  - [0, 0, -1, -0.0625]
  - [0, 0, 0, 1]
  T_cn_cnm1:
  - [1, 0, 0, 0.05]
  - [0, 0, -1, -0.59]
  - [0, 1, 0, -0.0625]
  - [0, 0, 0, 1]
  camera_model: pinhole
  intrinsics: [236.788, 235.848, 319.5, 239.5]
  distortion_model: radtan
  distortion_coeffs: [0, 0, 0, 0]
  resolution: [640, 480]
  timeshift_cam_imu: 0.02
