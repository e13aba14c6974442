#include "record/recorder.hpp"

#include "host/builds.hpp"
#include "record/sequencer.hpp"

#include <fmt/core.h>
#include <wrasse/rest.hpp>

#include <fstream>

namespace wrasse {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Nine seconds of 640x480 colour at 30 Hz. Past it large messages are dropped, and past twice it all are.
constexpr std::size_t live_budget = 256 * megabyte;
constexpr std::size_t stepped_budget = 32 * megabyte;
constexpr std::size_t large_message = 4096;
constexpr std::uintmax_t max_input_file = 128 * megabyte;
constexpr auto flush_interval = 200ms;
constexpr auto sync_interval = 500ms;

/// Nothing for a folder, a device, an address or a very large file, which a replay must find where they were.
std::optional<record::InputFile> read_input_file(const fs::path& path) {
    std::error_code error;
    if (!path.is_absolute()) return std::nullopt;
    if (!fs::exists(path, error)) return record::InputFile{path.string()};
    const std::uintmax_t size = fs::file_size(path, error);
    if (error || size > max_input_file) return std::nullopt;
    std::vector<std::uint8_t> bytes(size);
    std::ifstream file{path, std::ios::binary};
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) return std::nullopt;
    return record::InputFile{path.string(), true, bytes};
}

}  // namespace

Recorder::Recorder(Commons& commons)
    : commons_{commons},
      backlog_{commons.clock == Clock::live ? live_budget : stepped_budget, commons.clock != Clock::live} {
    for (const GraphNode& node : commons.graph.nodes) prepare_for(node);
    writer_ = std::thread{[this] { write(); }};
}

void Recorder::prepare_for(const GraphNode& node) {
    if (!node.is_replayable()) return;
    for (std::size_t index = 0; index < node.params.size(); ++index) {
        if (node.declared().params[index].kind != WRASSE_PATH) continue;
        if (auto file = read_input_file(std::get<std::string>(node.params[index]))) backlog_.add({std::move(*file)}, 0);
    }
    try {
        keep_build(node.type.library->file(), node.type.library->sha256());
    } catch (const std::runtime_error& error) {
        say(Notice::Level::note,
            fmt::format("a replay will need this very build of {}: {}", node.type.name, error.what()));
    }
}

void Recorder::hear(const Deed& deed) {
    const GraphNode& seat = commons_.graph.nodes[deed.seat];
    if (!seat.is_recorded) return;
    const double load = backlog_.load();
    if (has_failed_ || load >= 2) {
        dropped_ += deed.sent.size();
        has_gap_ = true;
        return;
    }
    Deed kept = deed;
    if (load >= 1) {
        const auto lost =
            std::erase_if(kept.sent, [](const auto& sent) { return sent.second.weight() >= large_message; });
        dropped_ += lost;
        if (lost > 0) has_gap_ = true;
    }
    if (has_gap_ || !seat.is_replayable()) kept.inputs.clear();  // They would keep unrecorded messages in memory.
    const std::size_t weight = record::Sequencer::weight_of(kept);
    backlog_.add({std::move(kept), has_gap_, commons_.settled()}, weight);
}

void Recorder::write() noexcept try { write_until_closed(); } catch (const std::exception& error) {
    failure_ = error.what();
    has_failed_ = true;
    backlog_.close();
    say(Notice::Level::error, "THE RECORDING HAS STOPPED, and the run goes on without it: " + failure_);
    backlog_.drain([&](const Entry& entry) {
        if (const Deed* deed = std::get_if<Deed>(&entry.content)) dropped_ += deed->sent.size();
    });
}

void Recorder::write_until_closed() {
    while (commons_.clock == Clock::live && commons_.wall() == Time{} && !is_closing_) std::this_thread::sleep_for(5ms);
    record::Scribe scribe{commons_};
    // Waiting for a memory card can take seconds, during which a killed run would lose what the writer still held.
    const std::jthread syncer{[&](const std::stop_token& stop) {
        try {
            while (rest(stop, sync_interval)) scribe.sync();
        } catch (const std::runtime_error& error) {
            say(Notice::Level::warning, fmt::format("the recording may not survive a loss of power: {}", error.what()));
        }
    }};
    auto flushed = std::chrono::steady_clock::now();
    const auto flush_if_due = [&] {
        if (std::chrono::steady_clock::now() - flushed < flush_interval) return;
        flushed = std::chrono::steady_clock::now();
        scribe.release_read_messages();
        bytes_ = scribe.flush();
    };
    bool is_exact = true;
    record::Sequencer sequencer;
    const auto write_deed = [&](const Deed& deed) {
        scribe.write(deed);
        messages_ += deed.sent.size();
        flush_if_due();
    };
    const auto write_entry = [&](Entry entry) {
        if (const auto* file = std::get_if<record::InputFile>(&entry.content)) return scribe.write(*file);
        Deed& deed = std::get<Deed>(entry.content);
        if (entry.follows_gap && std::exchange(is_exact, false)) {
            scribe.write_gap(deed.due);
            say(Notice::Level::warning,
                fmt::format("the disk or the processor is too slow for the recording, which has been "
                            "dropping messages since {:.1f} s; a replay will end there",
                            to_seconds(deed.due)));
        }
        sequencer.add(std::move(deed), entry.settled, write_deed);
    };
    while (backlog_.drain(write_entry)) {
        scribe.release_read_messages();
        flush_if_due();
    }
    sequencer.release(forever, write_deed);
    if (has_gap_ && is_exact) scribe.write_gap(commons_.wall());
    bytes_ = scribe.close();
}

void Recorder::close() {
    is_closing_ = true;
    backlog_.close();
    if (writer_.joinable()) writer_.join();
}

RecordingState Recorder::state() const { return {messages_, dropped_, bytes_, has_failed_ ? failure_ : ""}; }

void Recorder::say(Notice::Level level, std::string text) const {
    commons_.journal.add({level, "", commons_.wall(), std::move(text)});
}

}  // namespace wrasse
