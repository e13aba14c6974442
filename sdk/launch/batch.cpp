#include <wrasse/launch/batch.hpp>
#include <wrasse/launch/process.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <cstring>
#include <deque>
#include <fstream>
#include <mutex>

namespace wrasse::launch {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* cause_file = "failure.txt";
constexpr auto glance = 50ms;

fs::path suffixed(fs::path path, const char* suffix) { return path += suffix; }

nlohmann::json read_json(const fs::path& file) { return nlohmann::json::parse(std::ifstream{file}, nullptr, false); }

/// An interrupted run exits as a finished one does, and a power cut may leave its files empty. Only they can tell.
std::optional<Outcome> read_finished(const fs::path& folder) {
    try {
        const nlohmann::json run = read_json(folder / "run.json");
        if (!run.is_object() || run.at("status") != "finished") return std::nullopt;
        return Outcome{Status::finished,     folder, "", read_json(folder / "metrics.json"), run.at("graph_time_s"),
                       run.at("wall_time_s")};
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

/// As a shell would need it.
std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("-_./=:,", c) != nullptr; };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string text = "'";
    for (const char c : word) text += c == '\'' ? R"('\'')" : std::string{c};
    return text + '\'';
}

std::optional<std::string> first_error(const fs::path& log) {
    constexpr std::string_view mark = "error: ";
    constexpr std::size_t longest = 500;
    std::ifstream stream{log};
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with(mark)) return line.substr(mark.size(), longest);
    }
    return std::nullopt;
}

/// Why the process went wrong, or "" if it says that it did not. Nothing if it was killed because `is_stopping`.
std::optional<std::string> execute(const Job& job, const fs::path& out, const fs::path& log, int log_descriptor,
                                   const std::function<bool()>& is_stopping) {
    std::vector<std::string> words{wrasse_program(), "run"};
    words.insert(words.end(), job.arguments.begin(), job.arguments.end());
    words.insert(words.end(), {"--threads", "1"});
    std::string command = "$";
    for (const std::string& word : words) command += ' ' + shell_word(word);
    std::ofstream{log} << command << '\n';
    words.insert(words.end(), {"--out", fs::absolute(out)});

    const Process process{words.front(), words, {}, log_descriptor};
    const auto began = std::chrono::steady_clock::now();
    for (;;) {
        const std::optional<std::string> ending = process.wait(glance);
        if (process.has_succeeded()) return "";
        if (is_stopping()) return std::nullopt;
        if (ending) return first_error(log).value_or("it " + *ending);
        if (std::chrono::steady_clock::now() - began > job.timeout) {
            return fmt::format("it was killed at its timeout of {:g} s", job.timeout / 1.0s);
        }
    }
}

/// Nothing if another process is making this run, or if it was given up.
std::optional<Outcome> make(const Job& job, const std::function<bool()>& is_stopping) {
    if (auto earlier = read_finished(job.folder)) return earlier;
    // The child holds the log too, so the claim lasts until neither it nor this process can write in the folder.
    const fs::path log = suffixed(job.folder, ".log");
    fs::create_directories(fs::absolute(log).parent_path());
    const std::optional<Descriptor> claimed = claim(log);
    if (!claimed) return std::nullopt;
    if (auto meanwhile = read_finished(job.folder)) {
        fs::remove(log);
        return meanwhile;
    }
    const fs::path unfinished = suffixed(job.folder, ".unfinished");
    const fs::path failed = suffixed(job.folder, ".failed");
    fs::remove_all(unfinished);

    std::optional<std::string> cause = execute(job, unfinished, log, claimed->number(), is_stopping);
    if (cause == "" && !read_finished(unfinished)) {
        cause = is_stopping() ? std::nullopt : std::optional<std::string>{"it was interrupted"};
    }
    if (!cause) return std::nullopt;
    if (job.confirm) job.confirm();
    fs::create_directories(unfinished);
    fs::copy_file(log, unfinished / log_file, fs::copy_options::overwrite_existing);
    if (!cause->empty()) std::ofstream{unfinished / cause_file} << *cause << '\n';
    fs::remove_all(failed);
    if (fs::exists(job.folder)) {
        fs::remove_all(suffixed(job.folder, ".damaged"));
        fs::rename(job.folder, suffixed(job.folder, ".damaged"));
    }
    fs::rename(unfinished, cause->empty() ? job.folder : failed);
    fs::remove(log);
    return outcome_of(job.folder);
}

}  // namespace

fs::path wrasse_program() { return fs::read_symlink("/proc/self/exe").replace_filename("wrasse"); }

Outcome outcome_of(const fs::path& folder) {
    if (auto finished = read_finished(folder)) return std::move(*finished);
    Outcome failure{Status::failed, suffixed(folder, ".failed")};
    if (!fs::exists(failure.folder)) return {};
    std::getline(std::ifstream{failure.folder / cause_file}, failure.cause);
    return failure;
}

void run_batch(std::span<const Job> jobs, unsigned at_once,
               const std::function<void(std::size_t job, const Outcome&)>& on_end,
               const std::function<bool()>& is_stopping) {
    std::mutex mutex;
    std::deque<std::size_t> waiting;
    for (std::size_t index = 0; index < jobs.size(); ++index) waiting.push_back(index);
    std::exception_ptr failure;
    std::atomic<bool> has_failed = false;
    const std::function<bool()> must_stop = [&] { return has_failed || (is_stopping && is_stopping()); };

    const auto take_turn = [&] {
        std::unique_lock lock{mutex};
        if (waiting.empty() || must_stop()) return false;
        const std::size_t index = waiting.front();
        waiting.pop_front();
        lock.unlock();
        const std::optional<Outcome> outcome = make(jobs[index], must_stop);
        if (!outcome) std::this_thread::sleep_for(glance);
        lock.lock();
        outcome ? on_end(index, *outcome) : waiting.push_back(index);
        return true;
    };
    const auto work = [&] {
        try {
            while (take_turn()) {
            }
        } catch (...) {
            if (!has_failed.exchange(true)) failure = std::current_exception();
        }
    };
    // These threads only wait for processes, so there may be more of them than cores.
    std::vector<std::jthread> threads(std::min<std::size_t>(at_once, jobs.size()));
    for (std::jthread& thread : threads) thread = std::jthread{work};
    threads.clear();
    if (failure) std::rethrow_exception(failure);
}

std::optional<Descriptor> claim(const fs::path& file) {
    const std::string failure = "cannot write " + file.string();
    Descriptor held{checked(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), failure.c_str())};
    // Some clusters' disks have no locks. Shards share no runs, so they can do without.
    if (flock(held.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
    // Its last holder may have taken it away since it was opened.
    struct stat opened{};
    struct stat named{};
    if (fstat(held.number(), &opened) != 0 || stat(file.c_str(), &named) != 0 || opened.st_ino != named.st_ino) {
        return std::nullopt;
    }
    return held;
}

}  // namespace wrasse::launch
