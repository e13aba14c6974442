"""Writes one dive as a ROS 1 bag and as a ROS 2 bag in the current folder, with the package rosbags."""

from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

EPOCH = 1_700_000_000 * 10**9
MS = 10**6


def write(writer: Any, store: Any, is_ros1: bool) -> None:
    connections = {}

    def make(kind: str, *fields: Any) -> Any:
        return store.types[kind.replace("/", "/msg/")](*fields)

    def send(topic: str, logged: int, stamp: int, kind: str, *fields: Any) -> None:
        time = make("builtin_interfaces/Time", *divmod(stamp, 10**9))
        message = make(kind, make("std_msgs/Header", *([0] if is_ros1 else []), time, "abc"), *fields)
        if topic not in connections:
            connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
        serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr
        writer.write(connections[topic], logged, serialise(message, message.__msgtype__))

    for step in range(10):
        now = EPOCH + step * 100 * MS
        image = ("sensor_msgs/Image", 2, 2, "mono8", 0, 2, np.full(4, step, np.uint8))
        # The left camera starts late, and repeats a stamp. One of the right's is a day out.
        if step >= 2:
            send("/stereo/left/image_raw", now, now - 100 * MS * (step == 5), *image)
        send("/stereo/right/image_raw", now, now + 86_400_000 * MS * (step == 4), *image)
        send("/stereo/left/depth", now, now, *image)
        nil, rates = np.zeros(9), make("geometry_msgs/Vector3", 0.1, 0.2, step)
        attitude = make("geometry_msgs/Quaternion", 0, 0, 0.6, 0.8)
        # The IMU's clock counts from its own start.
        send("/imu/data", now, now - EPOCH + 50_000 * MS, "sensor_msgs/Imu", attitude, nil, rates, nil, rates, nil)
        send("/pressure", now, now, "sensor_msgs/FluidPressure", 101_325 + 10_052 * step, 0)
        for topic in ("/altimeter", "/sonar"):
            send(topic, now, now, "sensor_msgs/Range", 0, 0.4, 0.1, 30, 2 + step)
        for topic in ("/down/image_raw", "/down/image_rect"):
            send(topic, now, now, *image)


with rosbag1.Writer("dive.bag") as bag:
    write(bag, get_typestore(Stores.ROS1_NOETIC), True)
with rosbag2.Writer("dive", version=9, storage_plugin=rosbag2.StoragePlugin.MCAP) as folder:
    write(folder, get_typestore(Stores.ROS2_HUMBLE), False)
