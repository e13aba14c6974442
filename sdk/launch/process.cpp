#include <wrasse/launch/descriptor.hpp>
#include <wrasse/launch/process.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <future>
#include <mutex>
#include <span>

namespace wrasse::launch {
namespace {

/// Runs between vfork() and exec, so it makes only system calls. Returns only if one fails.
void become(const char* program, char* const* arguments, std::span<int> legacy, std::optional<int> log, pid_t host) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != host || setsid() < 0) return;
    if (log && (dup2(*log, STDOUT_FILENO) < 0 || dup2(*log, STDERR_FILENO) < 0)) return;
    const int end = STDERR_FILENO + 1 + static_cast<int>(legacy.size());
    for (int& descriptor : legacy) descriptor = fcntl(descriptor, F_DUPFD, end);  // Out of one another's way.
    for (int number = STDERR_FILENO + 1; const int descriptor : legacy) {
        if (dup2(descriptor, number++) < 0) return;
    }
    closefrom(end);
    execv(program, arguments);
}

/// posix_spawn() cannot ask for the signal at the parent's death, and fork() would stall every thread of a large host.
pid_t spawn(const std::filesystem::path& program, std::vector<std::string>& arguments, std::span<int> legacy,
            std::optional<int> log) {
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);

    const pid_t host = getpid();
    volatile int error = 0;
    // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    const pid_t child = vfork();
    if (child == 0) {
        become(program.c_str(), pointers.data(), legacy, log, host);
        error = errno;
        _exit(EXIT_FAILURE);
    }
    // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child < 0) error = errno;
    if (error == 0) return child;
    if (child > 0) waitpid(child, nullptr, 0);
    throw std::system_error{error, std::generic_category(), "cannot run " + program.string()};
}

std::string describe_ending(const siginfo_t& end) {
    if (end.si_pid == 0) return "ended";  // Whoever ignores SIGCHLD is not told how.
    if (end.si_code == CLD_EXITED) return fmt::format("exited with status {}", end.si_status);
    const char* name = sigabbrev_np(end.si_status);
    if (name == nullptr) return fmt::format("was killed by signal {}", end.si_status);
    if (end.si_status == SIGKILL) return "was killed by SIGKILL, from outside or for want of memory";
    return fmt::format("crashed with SIG{} ({})", name, sigdescr_np(end.si_status));
}

}  // namespace

struct Process::Life {
    /// Until the child is reaped, which is done under the lock, its number can mean no other process or group.
    void see_out() {
        siginfo_t end{};
        TEMP_FAILURE_RETRY(waitid(P_PID, id, &end, WEXITED | WNOWAIT));
        const std::scoped_lock lock{mutex};
        ::kill(-id, SIGKILL);
        waitpid(id, nullptr, WNOHANG);
        ending = describe_ending(end);
        has_succeeded = end.si_status == 0;
        ended.notify_all();
    }

    pid_t id = 0;
    std::optional<Descriptor> stat;  ///< Unlike a path, it can never lead to a later process of the same number
    std::mutex mutex;
    std::condition_variable ended;
    std::optional<std::string> ending;
    bool has_succeeded = false;
};

Process::Process(const std::filesystem::path& program, std::vector<std::string> arguments, std::vector<int> legacy,
                 std::optional<int> log)
    : life_{std::make_shared<Life>()} {
    std::packaged_task<void()> start{[&] {
        life_->id = spawn(program, arguments, legacy, log);
        const int stat = open(fmt::format("/proc/{}/stat", life_->id).c_str(), O_RDONLY | O_CLOEXEC);
        if (stat < 0) kill();
        life_->stat.emplace(checked(stat, "cannot watch a new process"));
    }};
    std::future<void> started = start.get_future();
    parent_ = std::thread{[life = life_, start = std::move(start)]() mutable {
        start();
        if (life->id != 0) life->see_out();
    }};
    started.wait();
    if (!life_->stat) parent_.join();
    started.get();
}

Process::~Process() {
    kill();
    wait(std::chrono::seconds{2}) ? parent_.join() : parent_.detach();
}

void Process::kill() {
    const std::scoped_lock lock{life_->mutex};
    if (!life_->ending) ::kill(life_->id, SIGKILL);
}

std::optional<std::string> Process::wait(std::chrono::nanoseconds timeout) const {
    std::unique_lock lock{life_->mutex};
    life_->ended.wait_for(lock, timeout, [&] { return life_->ending.has_value(); });
    return life_->ending;
}

bool Process::has_succeeded() const {
    const std::scoped_lock lock{life_->mutex};
    return life_->has_succeeded;
}

Process::Vitals Process::vitals() const {
    std::array<char, 1024> buffer{};
    const auto size = pread(life_->stat->number(), buffer.data(), buffer.size() - 1, 0);
    if (size <= 0) return {};

    // The fields are numbered as in proc(5). The second is the name, in brackets, which may hold anything.
    const char* field = std::strrchr(buffer.data(), ')') + 2;
    Vitals vitals{.state = *field};
    for (int number = 4; number <= 24; ++number) {
        field = std::strchr(field, ' ') + 1;
        if (number == 14 || number == 15) vitals.cpu_ticks += std::strtoull(field, nullptr, 10);
    }
    vitals.resident_bytes = std::strtoull(field, nullptr, 10) * getpagesize();
    return vitals;
}

}  // namespace wrasse::launch
