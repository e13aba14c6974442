#pragma once

#include "record/backlog.hpp"
#include "record/scribe.hpp"
#include "runtime/commons.hpp"
#include "runtime/statistics.hpp"

#include <thread>
#include <variant>

namespace wrasse {

/// Records a run on a thread of its own. On the live clock it drops what the disk cannot take, and on the stepped clock
/// the run waits for it. If the file cannot be written the recording stops, and the run goes on.
class Recorder final : public Audience {
public:
    explicit Recorder(Commons& commons);
    ~Recorder() { close(); }

    /// Keeps what a replay of `node` will need, which its start may change: its files and its plugin's build.
    void prepare_for(const GraphNode& node);
    void hear(const Deed& deed) override;
    /// Returns when all is written.
    void close();
    RecordingState state() const;

private:
    struct Entry {
        std::variant<Deed, record::InputFile> content;
        bool follows_gap = false;
        Time settled{};
    };

    void write() noexcept;
    void write_until_closed();
    void say(Notice::Level level, std::string text) const;

    Commons& commons_;
    Backlog<Entry> backlog_;
    std::atomic<std::uint64_t> messages_ = 0;
    std::atomic<std::uint64_t> dropped_ = 0;
    std::atomic<std::uint64_t> bytes_ = 0;
    std::atomic<bool> has_gap_ = false;
    std::atomic<bool> is_closing_ = false;
    std::atomic<bool> has_failed_ = false;
    std::string failure_;  ///< Written once, before has_failed_
    std::thread writer_;
};

}  // namespace wrasse
