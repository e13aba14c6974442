"""Reads and writes MCAP files with the packages mcap and rosbags."""

import struct
import sys
import zlib
from pathlib import Path

import zstandard
from mcap.reader import NonSeekingReader, make_reader
from mcap.writer import CompressionType, IndexType, Writer
from mcap_ros2.decoder import DecoderFactory
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore


def by_mcap(file, open_reader=make_reader):
    with file.open("rb") as stream:
        messages = open_reader(stream, validate_crcs=True).iter_messages()
        return [(channel.topic, message.log_time, message.data) for _, channel, message in messages]


def by_rosbags(file):
    with Reader(file) as reader:
        messages = [(connection.topic, time, bytes(data)) for connection, time, data in reader.messages()]
        assert reader.message_count == len(messages), file
        return messages


def count(whole, *files):
    """Prints how many messages each file has. All readers must find the first ones of `whole`."""
    expected = by_mcap(whole)
    for file in files:
        found = by_mcap(file)
        assert found == expected[: len(found)] == by_mcap(file, NonSeekingReader) == by_rosbags(file), file
        print(len(found))


def describe(file):
    """Prints the summary and the messages, after checking what the readers leave unchecked."""
    whole = file.read_bytes()
    start, stated = int.from_bytes(whole[-28:-20], "little"), int.from_bytes(whole[-12:-8], "little")
    assert zlib.crc32(whole[start:-12]) == stated
    offsets = int.from_bytes(whole[-20:-12], "little")
    for offset in range(offsets, len(whole) - 37, 26):
        opcode, group, length = struct.unpack_from("<BQQ", whole, offset + 9)
        assert (group, whole[group]) == (start, opcode)
        start += length
    assert start == offsets

    with file.open("rb") as stream:
        reader = make_reader(stream)
        summary = reader.get_summary()
        for chunk in summary.chunk_indexes:
            end = chunk.chunk_start_offset + chunk.chunk_length
            records = zstandard.decompress(whole[end - chunk.compressed_size : end])
            for channel, offset in chunk.message_index_offsets.items():
                (length,) = struct.unpack_from("<I", whole, offset + 11)
                for time, place in struct.iter_unpack("<QQ", whole[offset + 15 : offset + 15 + length]):
                    assert struct.unpack_from("<B8xH4xQ", records, place) == (5, channel, time)
        statistics = summary.statistics
        print(statistics.message_count, statistics.chunk_count, statistics.message_start_time, end=" ")
        print(statistics.message_end_time, [(each.name, each.metadata) for each in reader.iter_metadata()])
    for topic, time, data in by_mcap(file):
        print(topic, time, data.hex())


def rewrite(file, folder):
    """Copies the messages into files of every layout."""
    layouts = {
        "zstd": {},
        "lz4": {"compression": CompressionType.LZ4},
        "plain": {"compression": CompressionType.NONE, "enable_crcs": False},
        "unchunked": {"use_chunking": False},
        "unindexed": {"index_types": IndexType.NONE, "use_statistics": False},
        "undeclared": {"repeat_channels": False, "repeat_schemas": False},
    }
    messages = by_mcap(file)
    for name, options in layouts.items():
        with (folder / f"{name}.mcap").open("wb") as stream:
            writer = Writer(stream, chunk_size=300, **options)
            writer.start("ros2")
            schema = writer.register_schema("test_msgs/msg/Byte", "ros2msg", b"uint8 x")
            channels = {}
            for index, (topic, time, data) in enumerate(messages):
                # Channels are defined well before their first messages.
                for coming, _, _ in messages[index : index + 20]:
                    if coming not in channels:
                        channels[coming] = writer.register_channel(coming, "cdr", schema)
                writer.add_message(channels[topic], time, data, time)
                if index == 30:
                    writer.add_attachment(0, 0, "note.txt", "text/plain", b"calm sea")
            writer.finish()


def plain(value):
    """A decoded message of either package as nested lists."""
    if hasattr(value, "__dataclass_fields__"):
        names = [name for name in value.__dataclass_fields__ if name.islower() and not name.startswith("_")]
        return [plain(getattr(value, name)) for name in names]
    if isinstance(value, (str, int, float)):
        return repr(value)
    if isinstance(value, bytes) or getattr(value, "dtype", None) == "uint8":
        return bytes(value)
    if hasattr(value, "__len__"):
        return [plain(each) for each in (value.tolist() if hasattr(value, "tolist") else value)]
    return [plain(getattr(value, name)) for name in value.__slots__]


def deserialise(file, pixels):
    """Prints each topic's type, and saves the camera's pixels. Both packages must decode every message alike."""
    store = get_typestore(Stores.ROS2_JAZZY)
    with Reader(file) as reader, file.open("rb") as stream, pixels.open("wb") as saved:
        for connection in reader.connections:
            # This refuses a standard type whose fields are not those of ROS 2.
            store.register(get_types_from_msg(connection.msgdef.data, connection.msgtype))
            print(connection.topic, connection.msgtype)
        theirs = make_reader(stream, True, [DecoderFactory()]).iter_decoded_messages()
        for (connection, _, data), other in zip(reader.messages(), theirs, strict=True):
            message = store.deserialize_cdr(data, connection.msgtype)
            assert store.serialize_cdr(message, connection.msgtype) == data, connection.topic
            assert plain(message) == plain(other.decoded_message), connection.topic
            if connection.topic == "/camera/image":
                saved.write(message.data)


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
