/// The socket of a running graph. It carries frames: a 32-bit little-endian length, then that many bytes.
/// docs/control.md says what they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wrasse::control {

/// One end of a connection. Closes its descriptor.
class Connection {
public:
    explicit Connection(int descriptor) : descriptor_{descriptor} {}
    Connection(Connection&& other) noexcept;
    Connection& operator=(Connection&& other) noexcept;
    ~Connection();

    /// Returns false if the other end has gone.
    bool send(std::string_view frame) const;
    /// Waits for a frame. Nothing if the other end has gone, or announces more than `limit` bytes.
    std::optional<std::string> receive(std::size_t limit = UINT32_MAX) const;
    /// Makes every send() and receive() fail, those that other threads are waiting in too.
    void shut() const;
    int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

/// There is no run to talk to, or no telling which.
struct NoRun : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Link {
    Connection connection;
    std::filesystem::path folder;  ///< The run's
};

/// To this user's run that writes `folder`, or with an empty one to this user's only run. Throws NoRun.
Link connect(const std::filesystem::path& folder);

/// The run's own end: a socket that only this user can open, removed with this object.
class Listener {
public:
    /// Throws std::runtime_error if it cannot be made.
    explicit Listener(const std::filesystem::path& run_folder);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    /// Waits for the next caller. Nothing once shut.
    std::optional<Connection> accept() const;
    void shut() const;

private:
    std::string greeting_;
    std::filesystem::path file_;
    Connection socket_;
};

}  // namespace wrasse::control
