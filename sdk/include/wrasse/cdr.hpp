/// The one encoding of messages: little-endian CDR with its four-byte header, as ROS 2 writes it.
#pragma once

#include <wrasse/abi.h>
#include <wrasse/message.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace wrasse::cdr {

std::vector<std::byte> encode(const wrasse_type& type, const void* message);

std::size_t encoded_size(const wrasse_type& type, const void* message);
/// Throws std::runtime_error if `room` is smaller than encoded_size().
void encode_into(const wrasse_type& type, const void* message, std::span<std::byte> room);

/// Fills `message`, whose arrays must be empty. Throws std::runtime_error if the bytes are cut off or malformed; the
/// arrays filled by then are the caller's to release.
void decode(const wrasse_type& type, std::span<const std::byte> bytes, void* message);

/// The type's definition and those of its parts, in the `ros2msg` form that MCAP files carry.
std::string schema(const wrasse_type& type);

/// As a ROS 2 definition spells it, such as "float32[6]".
std::string spelling(const wrasse_field& field);

template <Message T>
std::vector<std::byte> encode(const T& message) {
    return encode(type_of<T>(), &message);
}

template <Message T>
T decode(std::span<const std::byte> bytes) {
    T message{};
    decode(type_of<T>(), bytes, &message);
    return message;
}

}  // namespace wrasse::cdr
