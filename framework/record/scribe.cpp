#include "record/scribe.hpp"

#include "graph/resolved.hpp"
#include "runtime/run_folder.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>

#include <algorithm>

namespace wrasse::record {
namespace {

namespace fs = std::filesystem;

/// Left free for the report and run.json: this much, or a tenth of a disk that is small or nearly full to begin with.
constexpr std::uintmax_t max_reserve = 64 * megabyte;
/// Others write to the disk too, so it is looked at again after this much.
constexpr std::uintmax_t max_unchecked = 8 * megabyte;

/// "package/Name" is "package/msg/Name" in a ROS 2 recording.
std::string ros2_name(std::string name) { return name.insert(name.find('/') + 1, "msg/"); }

std::string topic_of(const GraphNode& node, const char* output) {
    std::string topic = fmt::format("/{}/{}", node.path, output);
    std::ranges::replace(topic, '-', '_');
    return topic;
}

}  // namespace

Scribe::Scribe(const Commons& commons)
    : commons_{commons},
      file_{commons.options.folder / recording_file},
      reserve_{std::min(max_reserve, fs::space(commons.options.folder).available / 10)},
      writer_{file_, "ros2", "wrasse " WRASSE_VERSION},
      epoch_{std::chrono::system_clock::now().time_since_epoch() - commons.wall()} {
    writer_.add_metadata(setup_record, {{"version", std::to_string(format_version)},
                                        {"wrasse", WRASSE_VERSION},
                                        {"graph_file", commons.graph.file},
                                        {"graph", to_text(write_resolved(commons.graph))},
                                        {"seed", std::to_string(commons.options.seed)},
                                        {"clock", name(commons.clock)},
                                        {"threads", std::to_string(commons.threads)},
                                        {"kernels", vector_kernels()},
                                        {"epoch_ns", std::to_string(epoch_.count())}});
}

std::uint16_t Scribe::channel(const std::string& topic, const wrasse_type& type, mcap::Metadata metadata) {
    return writer_.add({topic, "cdr", ros2_name(type.name), "ros2msg", cdr::schema(type), std::move(metadata)});
}

void Scribe::put(std::uint16_t channel, const wrasse_type& type, const void* message, Time due, Time time) {
    const std::size_t size = cdr::encoded_size(type, message);
    if (encoded_.size() < size) encoded_.resize(size);
    cdr::encode_into(type, message, encoded_);
    make_sure_of_room(size);
    // Live threads hand in their deeds a little out of order, which rosbags refuses in a file that was never closed.
    if (due == forever || (commons_.clock == Clock::live && due < latest_logged_)) due = latest_logged_;
    latest_logged_ = std::max(due, latest_logged_);
    writer_.write(channel, (epoch_ + due).count(), (epoch_ + time).count(), std::span{encoded_}.first(size));
}

template <Message T>
void Scribe::put(const char* topic, const T& message, Time time) {
    auto found = own_channels_.find(topic);
    if (found == own_channels_.end()) found = own_channels_.emplace(topic, channel(topic, type_of<T>())).first;
    put(found->second, type_of<T>(), &message, time, time == forever ? latest_logged_ : time);
}

void Scribe::write(const InputFile& file) {
    if (files_.emplace(file.path.view()).second) put(files_topic, file, latest_logged_);
}

void Scribe::write(const Deed& deed) {
    const GraphNode& seat = commons_.graph.nodes[deed.seat];
    const bool is_due_when_seen = seat.is_source() && commons_.clock == Clock::stepped;
    for (const auto& [output, packet] : deed.sent) {
        const wrasse_output& port = seat.declared().outputs[output];
        const auto [known, is_new] = output_channels_.try_emplace({deed.seat, output});
        if (is_new)
            known->second =
                channel(topic_of(seat, port.name), *port.type, {{"node", seat.path}, {"output", port.name}});
        const hosting::Packet stamped_in_utc{packet.layout(), packet.data(), epoch_ + packet.time()};
        put(known->second, *port.type, stamped_in_utc.data(), is_due_when_seen ? packet.time() : deed.due,
            packet.time());
        const std::uint64_t number = messages_++;
        // A message that a node passes on unchanged keeps its first number.
        if (!has_gap_ && !held_.try_emplace(packet.data(), Held{packet, number}).second) released_.push_back(number);
    }
    if (!has_gap_) write_event(deed);
}

void Scribe::write_event(const Deed& deed) {
    const GraphNode& seat = commons_.graph.nodes[deed.seat];
    if (deed.kind == WRASSE_PARAM || deed.kind >= fresh_succession) {
        const char* param = deed.kind == WRASSE_PARAM ? deed.node->declared().params[deed.param].name : "";
        put(changes_topic, NodeChange{seat.path, param, to_text(write_resolved(commons_.graph, seat, *deed.node))},
            deed.due);
    }
    std::vector<Reading> inputs;
    for (std::size_t input = 0; input < deed.inputs.size(); ++input) {
        const hosting::Packet& packet = deed.inputs[input];
        if (packet) inputs.push_back({seat.declared().inputs[input].name, held_.at(packet.data()).number});
    }
    put(events_topic,
        Event{seat.path, deed.kind, deed.status, deed.is_lost, deed.was_stopping, deed.time.count(), deed.now.count(),
              inputs, std::exchange(released_, {})},
        deed.due);
}

void Scribe::write_gap(Time time) {
    has_gap_ = true;
    held_.clear();
    put(events_topic, Event{.kind = gap, .time = time.count(), .now = time.count()}, time);
}

void Scribe::release_read_messages() {
    for (auto held = held_.begin(); held != held_.end();) {
        const bool is_read = !held->second.packet.is_shared();
        if (is_read) released_.push_back(held->second.number);
        held = is_read ? held_.erase(held) : std::next(held);
    }
}

void Scribe::make_sure_of_room(std::size_t bytes) {
    if (room_ < bytes) {
        writer_.flush();
        const std::uintmax_t available = fs::space(file_).available;
        if (available < reserve_ + bytes)
            throw std::runtime_error{fmt::format("the disk that holds {} is full", file_.string())};
        room_ = std::max<std::uintmax_t>(bytes, std::min(available - reserve_, max_unchecked));
    }
    room_ -= bytes;
}

std::uint64_t Scribe::flush() {
    writer_.flush();
    return writer_.size();
}

std::uint64_t Scribe::close() {
    writer_.close();
    return writer_.size();
}

void Scribe::sync() const { writer_.sync(); }

}  // namespace wrasse::record
