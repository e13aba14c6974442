#include "trial/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <optional>
#include <thread>

namespace wrasse::trial {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t max_gigabytes = 4;
constexpr std::streamoff shown_output = 1500;

[[noreturn]] void throw_errno(const char* what) { throw std::system_error{errno, std::generic_category(), what}; }

struct Scratch {
    Scratch() {
        std::string pattern = fs::temp_directory_path() / "wrasse-trial-XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make a temporary folder");
        path = fs::absolute(pattern);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path;
};

/// A network socket ends the process with SIGSYS. A local one only fails, since the C library tries some unasked.
bool forbid_sockets() {
    std::array<sock_filter, 7> rules{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
    }};
    const sock_fprog program{rules.size(), rules.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

[[noreturn]] void be_child(const fs::path& folder, const Confinement& confinement,
                           const std::function<void(const Logbook&)>& trial) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{0, 0};
    const rlimit largest_file{rlim_t{1} << 30, rlim_t{1} << 30};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &largest_file);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(open((folder / "output").c_str(), O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    const Logbook logbook{open((folder / "logbook").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)};
    fs::current_path(folder);
    if (confinement.network || forbid_sockets()) {
        trial(logbook);
    } else {
        logbook.add({Verdict::fault,
                     fmt::format("this system cannot keep a process off the network: {}", std::strerror(errno)),
                     "With no vehicle within reach, pass --network."});
    }
    logbook.close();
    std::exit(0);  // Not _exit(): the plugin's static destructors are on trial too.
}

std::size_t resident_bytes(pid_t process) {
    std::size_t mapped = 0, resident = 0;
    std::ifstream{fmt::format("/proc/{}/statm", process)} >> mapped >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

/// Waits for the child, and kills it with a finding if it goes quiet or grows too large.
std::optional<Finding> watch(pid_t child, const fs::path& logbook, Time patience, int& status) {
    using Stopwatch = std::chrono::steady_clock;
    std::optional<Finding> offence;
    auto heard = Stopwatch::now();
    for (std::uintmax_t written = 0; waitpid(child, &status, offence ? 0 : WNOHANG) == 0;) {
        std::this_thread::sleep_for(5ms);
        if (const std::uintmax_t size = fs::file_size(logbook); std::exchange(written, size) != size) {
            heard = Stopwatch::now();
        }
        if (Stopwatch::now() - heard > patience) {
            offence = {
                Verdict::fault, fmt::format("it hung for {:g} s", to_seconds(patience)),
                "Bound each loop, and ask stopping() every 100 ms while waiting. If it is only slow, raise --timeout."};
        } else if (resident_bytes(child) >> 30 >= max_gigabytes) {
            offence = {Verdict::fault, fmt::format("it took over {} GB of memory", max_gigabytes),
                       "Check a size that comes from a message before allocating it."};
        }
        if (offence) kill(child, SIGKILL);
    }
    return offence;
}

Finding death(int status) {
    if (WIFEXITED(status)) {
        return {Verdict::fault, fmt::format("it ended the process with status {}", WEXITSTATUS(status)),
                "To fail, throw: the run then stops the vehicle and saves its results."};
    }
    const std::string text = fmt::format("it crashed ({})", strsignal(WTERMSIG(status)));
    switch (WTERMSIG(status)) {
        case SIGSYS:
            return {Verdict::untried, "it opens a network socket", "With no vehicle within reach, pass --network."};
        case SIGFPE:
            return {Verdict::fault, text, "Look for a whole number divided by zero."};
        case SIGABRT:
            return {Verdict::fault, text,
                    "Throw in place of assert() or abort(), but never from a destructor or a thread."};
        default:
            return {Verdict::fault, text,
                    "Check each size and index before use, as Image::row() does, and never write to an input."};
    }
}

std::string end_of(const fs::path& file) {
    std::ifstream stream{file, std::ios::ate};
    stream.seekg(std::max<std::streamoff>(0, stream.tellg() - shown_output));
    std::string text{std::istreambuf_iterator{stream}, {}};
    return text.erase(text.find_last_not_of('\n') + 1);
}

}  // namespace

void Logbook::add(const Finding& finding) const {
    write(static_cast<char>('0' + static_cast<char>(finding.verdict)), finding.text);
    write('a', finding.advice);
}

void Logbook::write(char kind, const std::string& text) const { dprintf(file_, "%c%s%c", kind, text.c_str(), '\0'); }

Outcome run_apart(const Confinement& confinement, const std::function<void(const Logbook&)>& trial) {
    const Scratch scratch;
    std::ofstream{scratch.path / "logbook"}.close();
    std::fflush(nullptr);
    std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, a child's status would be lost.
    const pid_t child = fork();
    if (child < 0) throw_errno("cannot start a process");
    if (child == 0) be_child(scratch.path, confinement, trial);
    int status = 0;
    const std::optional<Finding> offence = watch(child, scratch.path / "logbook", confinement.patience, status);

    Outcome outcome;
    std::string place = "its loading", circumstance;
    bool is_closed = false;
    std::ifstream logbook{scratch.path / "logbook"};
    for (std::string entry; std::getline(logbook, entry, '\0') && !entry.empty();) {
        const std::string text = entry.substr(1);
        if (entry[0] == 'c') circumstance = ", " + text;
        if (entry[0] == 'c') ++outcome.cases;
        if (entry[0] == 'p') place = text;
        if (entry[0] == 'r') outcome.results.push_back(text);
        if (entry[0] == 'a' && !outcome.findings.empty()) outcome.findings.back().advice = text;
        if (entry[0] == 'e') is_closed = true;
        if (std::isdigit(entry[0]) != 0) outcome.findings.push_back({static_cast<Verdict>(entry[0] - '0'), text});
    }
    if (is_closed && status == 0) return outcome;

    Finding& last = outcome.findings.emplace_back(offence.value_or(death(status)));
    outcome.end = offence || is_closed || last.verdict != Verdict::fault ? Outcome::cut_short : Outcome::crashed;
    last.text += is_closed ? " as the program ended" : " in " + place;
    if (last.verdict != Verdict::fault) return outcome;
    if (!is_closed) last.text += circumstance;
    if (const std::string output = end_of(scratch.path / "output"); !output.empty())
        last.advice += "\nIt printed: " + output;
    return outcome;
}

}  // namespace wrasse::trial
