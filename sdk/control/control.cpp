#include <wrasse/control.hpp>

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <random>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace wrasse::control {
namespace {

namespace fs = std::filesystem;

/// A suspended run accepts callers, but greets none.
constexpr int greeting_patience_ms = 2000;

/// The same for a service and for a login, which XDG_RUNTIME_DIR is not. A run's own folder will not do: its path may
/// be too long for a socket, and a memory card's file system holds none.
fs::path socket_folder() {
    fs::path folder = "/tmp/wrasse-" + std::to_string(geteuid());
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(folder.c_str(), &status) != 0) throw std::system_error{errno, std::generic_category(), folder};
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        throw std::runtime_error{folder.string() + " is not this user's private folder; remove it"};
    }
    return folder;
}

Connection new_socket() { return Connection{socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)}; }

/// `call` is bind() or connect().
bool attach(decltype(::connect)& call, const Connection& socket, const fs::path& file) {
    sockaddr_un address{AF_UNIX, {}};
    file.string().copy(address.sun_path, sizeof address.sun_path - 1);
    return call(socket.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

/// Connects to each of this user's runs, and removes the sockets of those that were killed.
std::vector<Connection> call_everyone() {
    std::vector<Connection> connections;
    for (const fs::path& file : fs::directory_iterator{socket_folder()}) {
        if (file.extension() != ".socket") continue;
        if (Connection connection = new_socket(); attach(::connect, connection, file)) {
            connections.push_back(std::move(connection));
        } else if (errno == ECONNREFUSED) {
            unlink(file.c_str());
        }
    }
    return connections;
}

std::optional<std::size_t> first_to_speak(const std::vector<Connection>& connections) {
    std::vector<pollfd> waits;
    waits.reserve(connections.size());
    for (const Connection& connection : connections) waits.push_back({connection.descriptor(), POLLIN, 0});
    if (waits.empty() || poll(waits.data(), waits.size(), greeting_patience_ms) <= 0) return std::nullopt;
    return std::ranges::find_if(waits, [](const pollfd& wait) { return wait.revents != 0; }) - waits.begin();
}

/// `transfer(done)` moves some of the bytes from `done` on.
template <class Transfer>
bool completes(std::size_t size, const Transfer& transfer) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t moved = transfer(done);
        if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
        if (moved > 0) done += moved;
    }
    return true;
}

}  // namespace

Connection::Connection(Connection&& other) noexcept : descriptor_{std::exchange(other.descriptor_, -1)} {}

Connection& Connection::operator=(Connection&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

Connection::~Connection() {
    if (descriptor_ >= 0) close(descriptor_);
}

bool Connection::send(std::string_view frame) const {
    const auto put = [&](const char* bytes, std::size_t size) {
        return completes(
            size, [&](std::size_t done) { return ::send(descriptor_, bytes + done, size - done, MSG_NOSIGNAL); });
    };
    const auto length = static_cast<std::uint32_t>(frame.size());
    return put(reinterpret_cast<const char*>(&length), sizeof length) && put(frame.data(), length);
}

std::optional<std::string> Connection::receive(std::size_t limit) const {
    const auto get = [&](char* bytes, std::size_t size) {
        return completes(size, [&](std::size_t done) { return recv(descriptor_, bytes + done, size - done, 0); });
    };
    std::uint32_t length = 0;
    if (!get(reinterpret_cast<char*>(&length), sizeof length) || length > limit) return std::nullopt;
    std::string frame(length, '\0');
    if (!get(frame.data(), length)) return std::nullopt;
    return frame;
}

void Connection::shut() const { shutdown(descriptor_, SHUT_RDWR); }

Link connect(const fs::path& folder) {
    std::vector<Link> links;
    std::string running;
    std::vector<Connection> called = call_everyone();
    while (const std::optional<std::size_t> first = first_to_speak(called)) {
        Connection connection = std::move(called[*first]);
        called.erase(called.begin() + static_cast<std::ptrdiff_t>(*first));
        const std::optional<std::string> greeting = connection.receive();
        if (!greeting) continue;
        Link link{std::move(connection), *greeting};
        if (std::error_code missing; fs::equivalent(folder, link.folder, missing)) return link;
        running += "\n  " + link.folder.string();
        links.push_back(std::move(link));
    }
    if (!folder.empty()) {
        throw NoRun{"no graph of yours is running in " + folder.string() + (links.empty() ? "" : "; these are:") +
                    running};
    }
    if (links.empty()) throw NoRun{"no graph of yours is running"};
    if (links.size() > 1) throw NoRun{"several graphs are running; choose one with --run DIR:" + running};
    return std::move(links.front());
}

Listener::Listener(const fs::path& run_folder) : greeting_{fs::absolute(run_folder)}, socket_{new_socket()} {
    call_everyone();
    // It takes its name only once it listens, or another run would take it for a dead one's.
    const fs::path draft = socket_folder() / (std::to_string(getpid()) + '-' + std::to_string(std::random_device{}()));
    file_ = draft.string() + ".socket";
    if (fchmod(socket_.descriptor(), S_IRUSR | S_IWUSR) != 0 || !attach(::bind, socket_, draft) ||
        listen(socket_.descriptor(), SOMAXCONN) != 0) {
        throw std::system_error{errno, std::generic_category(), file_};
    }
    fs::rename(draft, file_);
}

Listener::~Listener() { shut(); }

void Listener::shut() const {
    unlink(file_.c_str());
    socket_.shut();
}

std::optional<Connection> Listener::accept() const {
    for (;;) {
        Connection caller{accept4(socket_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC)};
        if (caller.descriptor() >= 0) {
            if (caller.send(greeting_)) return caller;
        } else if (errno == EINVAL) {
            return std::nullopt;
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds{100});  // Out of descriptors, for now.
        }
    }
}

}  // namespace wrasse::control
