/// What a recording holds beside the nodes' messages. docs/recording.md describes it.
#pragma once

#include <wrasse/message.hpp>

#include <string>

namespace wrasse::record {

inline constexpr int format_version = 1;
/// The name of the MCAP metadata record that says how the run was set up.
inline constexpr const char* setup_record = "wrasse";
inline constexpr const char* events_topic = "/wrasse/events";
inline constexpr const char* changes_topic = "/wrasse/changes";
inline constexpr const char* files_topic = "/wrasse/files";

/// Beside the kinds of a Deed: messages were dropped here, and no more events follow.
inline constexpr std::uint32_t gap = 200;

/// The nodes' messages are numbered from 0, in the order of the file.
struct Reading {
    Text input{};
    std::uint64_t message = 0;
};
WRASSE_MESSAGE(Reading, "wrasse_msgs/Reading", "The message on one input", input, message);

/// A Deed. What it sent is the nodes' messages between the last event and this one.
struct Event {
    Text node{};
    std::uint32_t kind = 0;
    std::uint32_t status = 0;
    bool lost = false;
    bool stopping = false;
    std::int64_t time = 0;
    std::int64_t now = 0;
    Array<Reading> inputs{};
    Array<std::uint64_t> released{};  ///< Messages that no later event reads
};
WRASSE_MESSAGE(Event, "wrasse_msgs/Event", "One call to a node", node, kind, status, lost, stopping, time, now, inputs,
               released);

/// Comes before the event of a parameter's change, a swap or a restart.
struct NodeChange {
    Text node{};
    Text param{};     ///< Empty if a new node takes over
    Text resolved{};  ///< The node's new entry in the resolved graph
};
WRASSE_MESSAGE(NodeChange, "wrasse_msgs/NodeChange", "A node as it is from now on", node, param, resolved);

/// What a path parameter named before its node started.
struct InputFile {
    Text path{};
    bool existed = false;
    Array<std::uint8_t> bytes{};
};
WRASSE_MESSAGE(InputFile, "wrasse_msgs/InputFile", "A file that a node was given", path, existed, bytes);

/// The processor's features by which libraries choose their vector kernels, and so their rounding.
std::string vector_kernels();

}  // namespace wrasse::record
