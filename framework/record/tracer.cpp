#include "record/tracer.hpp"

#include "runtime/run_folder.hpp"

#include <fmt/core.h>

#include <fstream>

namespace wrasse {
namespace {

constexpr std::size_t max_waiting_slices = 100'000;
/// About 600 MB, which is as much as Perfetto opens in a browser.
constexpr std::uint64_t max_slices = 5'000'000;

double microseconds(Time time) { return std::chrono::duration<double, std::micro>{time}.count(); }

}  // namespace

Tracer::Tracer(Commons& commons)
    : commons_{commons}, backlog_{max_waiting_slices, commons.clock == Clock::stepped}, writer_{[this] { write(); }} {}

void Tracer::hear(const Deed& deed) {
    if (deed.began < origin_) return;  // It began before anyone listened, and was not timed.
    if (backlog_.load() >= 1) {
        ++dropped_;
    } else {
        backlog_.add({deed.seat, deed.kind, deed.began - origin_, deed.cost, deed.time, deed.sent.size()}, 1);
    }
}

void Tracer::close() {
    backlog_.close();
    if (writer_.joinable()) writer_.join();
}

/// The format allows the closing bracket to be missing, so the trace of a killed run opens too.
void Tracer::write() {
    std::ofstream file{commons_.options.folder / trace_file};
    file << R"([{"ph":"M","pid":1,"name":"process_name","args":{"name":"wrasse"}})";
    for (std::size_t track = 0; const GraphNode& node : commons_.graph.nodes) {
        file << fmt::format(
            ",\n"
            R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})",
            ++track, node.path);
    }
    std::uint64_t slices = 0;
    const auto write_slice = [&](const Slice& slice) {
        if (++slices > max_slices) {
            ++dropped_;
            return;
        }
        file << fmt::format(
            ",\n"
            R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{:.3f},"dur":{:.3f},"args":{{"time_s":{},"sent":{}}}}})",
            slice.seat + 1, deed_name(slice.kind), microseconds(slice.began), microseconds(slice.cost),
            to_seconds(slice.observed), slice.sent);
    };
    while (backlog_.drain(write_slice)) file.flush();
    const auto warn = [&](std::string text) {
        commons_.journal.add({Notice::Level::warning, "", commons_.wall(), std::move(text)});
    };
    if (!(file << "]\n" << std::flush)) warn(fmt::format("{} could not be written whole", trace_file));
    if (dropped_ > 0) warn(fmt::format("{} lacks {} calls, for want of room or time", trace_file, dropped_.load()));
}

}  // namespace wrasse
