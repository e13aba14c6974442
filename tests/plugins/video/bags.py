"""Writes bags in the current folder with the packages rosbags and mcap. The argument names the set."""

import sys
from pathlib import Path

import numpy as np
from mcap.writer import CompressionType, IndexType
from mcap.writer import Writer as McapWriter
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_HUMBLE)
EPOCH = 1_700_000_000 * 10**9


def build(store, kind, stamp, fields):
    if kind == "String":
        return store.types["std_msgs/msg/String"](**fields)
    time = store.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
    header = store.types["std_msgs/msg/Header"](stamp=time, frame_id="eye", **({"seq": 1} if store is ROS1 else {}))
    return store.types[f"sensor_msgs/msg/{kind}"](header=header, **fields)


def raw(pixels, encoding, padding=0):
    rows = np.ascontiguousarray(pixels).view(np.uint8).reshape(len(pixels), -1)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=255)
    sizes = {"height": pixels.shape[0], "width": pixels.shape[1], "step": rows.shape[1]}
    return {"encoding": encoding, "is_bigendian": pixels.dtype.byteorder == ">", "data": rows.ravel(), **sizes}


def serialised(store, entries, little_endian=True):
    """Each entry is a topic, a time of logging, a kind of message, a stamp and the other fields."""
    for topic, time, *rest in entries:
        message = build(store, *rest)
        kind = message.__msgtype__
        if store is ROS1:
            yield topic, time, kind, bytes(store.serialize_ros1(message, kind))
        else:
            yield topic, time, kind, bytes(store.serialize_cdr(message, kind, little_endian=little_endian))


def write_rosbags(writer, store, entries):
    with writer:
        connections = {}
        for topic, time, kind, data in serialised(store, entries):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            writer.write(connections[topic], time, data)


def write_ros1(name, entries, compression=None, chunk_size=3000):
    writer = rosbag1.Writer(name)
    writer.chunk_threshold = chunk_size
    if compression:
        writer.set_compression(compression)
    write_rosbags(writer, ROS1, entries)


def write_mcap(name, store, entries, little_endian=True, chunk_size=3000, **options):
    with open(name, "wb") as stream:
        writer = McapWriter(stream, chunk_size=chunk_size, **options)
        profile = "ros1" if store is ROS1 else "ros2"
        writer.start(profile)
        channels = {}
        for topic, time, kind, data in serialised(store, entries, little_endian):
            if topic not in channels:
                name = kind.replace("/msg", "") if store is ROS1 else kind
                schema = writer.register_schema(name, profile + "msg", store.generate_msgdef(kind)[0].encode())
                channels[topic] = writer.register_channel(topic, "ros1" if store is ROS1 else "cdr", schema)
            writer.add_message(channels[topic], time, data, time)
        writer.finish()


def dive(stamped=True):
    """Forty frames, stamped 40 ms apart and logged 50 ms apart. Frame n is a flat grey of 20 + 5 n."""
    entries = []
    for n in range(40):
        time, image = EPOCH + n * 50_000_000, raw(np.full((24, 32), 20 + 5 * n, np.uint8), "mono8")
        entries.append(("/chatter", time, "String", 0, {"data": "calm sea"}))
        entries.append(("cam/image", time, "Image", (10**18 + n * 40_000_000) * stamped, image))
    return entries


def numbered():
    write_ros1("none.bag", dive())
    write_ros1("lz4.bag", dive(), rosbag1.Writer.CompressionFormat.LZ4)
    write_ros1("bz2.bag", dive(), rosbag1.Writer.CompressionFormat.BZ2)
    write_ros1("unstamped.bag", dive(stamped=False))
    write_ros1("blind.bag", dive()[::2])
    write_mcap("ros1.mcap", ROS1, dive(), compression=CompressionType.LZ4)
    write_mcap("ros2.mcap", ROS2, dive())
    write_mcap("big-endian.mcap", ROS2, dive(), little_endian=False, use_chunking=False)
    plain = {"compression": CompressionType.NONE, "enable_crcs": False, "use_statistics": False}
    write_mcap("unindexed.mcap", ROS2, dive(), index_types=IndexType.NONE, **plain)
    write_rosbags(rosbag2.Writer("rosbag2", version=9, storage_plugin=rosbag2.StoragePlugin.MCAP), ROS2, dive())
    write_rosbags(rosbag2.Writer("sqlite", version=9), ROS2, dive())
    Path("split").mkdir()
    for part in range(12):
        write_mcap(f"split/split_{part}.mcap", ROS2, dive()[7 * part : 7 * part + 7])


def encoded():
    """The picture in scene.bgr, 38 x 22, on a topic for each encoding, and the files scene.jpg and the like."""
    bgr = np.fromfile("scene.bgr", np.uint8).reshape(22, 38, 3)
    rgb, alpha = bgr[..., ::-1], np.full((22, 38, 1), 9, np.uint8)
    images = {"bgr8": bgr, "rgb8": rgb, "bgra8": np.dstack([bgr, alpha]), "rgba8": np.dstack([rgb, alpha])}
    images |= {"rgb16": rgb * np.uint16(257), "mono8": bgr[..., 1], "16UC1": bgr[..., 1] * np.uint16(257)}
    images["mono16"] = (bgr[..., 1] / 255 * 4095).round().astype(">u2")
    for pattern in ("rggb", "bggr", "gbrg", "grbg"):
        mosaic = np.empty((22, 38), np.uint8)
        for place, colour in enumerate(pattern):
            mosaic[place // 2 :: 2, place % 2 :: 2] = bgr[place // 2 :: 2, place % 2 :: 2, "bgr".index(colour)]
        images |= {f"bayer_{pattern}8": mosaic, f"bayer_{pattern}16": mosaic * np.uint16(257)}
    bt601 = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]])
    yuv = (rgb / 255 @ bt601.T + [16, 128, 128]).round().astype(np.uint8)
    chroma = yuv[:, ::2, 1:].reshape(22, 38)
    images |= {"yuv422": np.dstack([chroma, yuv[..., 0]]), "yuv422_yuy2": np.dstack([yuv[..., 0], chroma])}
    images["32FC1"] = bgr[..., 1].astype(np.float32)

    entries = [(f"/{name}", EPOCH, "Image", 1, raw(pixels, name, padding=3)) for name, pixels in images.items()]
    files = {"scene.jpg": "rgb8; jpeg compressed bgr8", "scene.png": "png", "mosaic.png": "bayer_rggb8; png compressed"}
    for file, form in files.items():
        entries.append((f"/{file}", EPOCH, "CompressedImage", 1, {"format": form, "data": np.fromfile(file, np.uint8)}))
    entries += [("/dawn", EPOCH, "Image", 1 + n, raw(np.full((2, 2), 100 * n, np.uint16), "mono16")) for n in range(40)]
    write_ros1("all.bag", entries)
    write_mcap("all.mcap", ROS2, entries)


def tiny():
    """A fuzzer's seeds: two frames of each kind, without the checksums that would keep it out."""
    grey = np.arange(16, dtype=np.uint8).reshape(4, 4)
    kinds = [
        ("Image", raw(grey, "bayer_rggb8")),
        ("Image", raw(grey.astype(">u2"), "mono16", padding=1)),
        ("Image", raw(np.dstack([grey, grey]), "yuv422")),
        ("CompressedImage", {"format": "pgm", "data": np.frombuffer(b"P5 4 4 255 " + grey.tobytes(), np.uint8)}),
    ]
    entries = [("/cam", EPOCH + n, kind, n, fields) for n, (kind, fields) in enumerate(2 * kinds)]
    entries.append(("/depth", EPOCH + 9, "FluidPressure", 9, {"fluid_pressure": 2e5, "variance": 0.0}))
    for compression in (None, *rosbag1.Writer.CompressionFormat):
        write_ros1(f"{compression}.bag", entries, compression, chunk_size=300)
    for compression in CompressionType:
        write_mcap(f"{compression}.mcap", ROS2, entries, chunk_size=300, compression=compression, enable_crcs=False)
    write_mcap("unchunked.mcap", ROS1, entries, use_chunking=False, enable_crcs=False)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
