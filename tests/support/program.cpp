#include "support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace wrasse::testing {

Program::Program(std::vector<std::string> words, const std::filesystem::path& folder) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (scratch_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (scratch_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addchdir_np(&actions, (folder.empty() ? scratch_.path() : folder).c_str());
    const int error = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error{error, std::generic_category(), "cannot run " + words[0]};
}

Program::~Program() {
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

void Program::await(std::string_view text) const {
    using namespace std::chrono_literals;
    for (auto waited = 0ms; read_file(scratch_ / "err").find(text) == std::string::npos; waited += 5ms) {
        if (waited > 1min) throw std::runtime_error{"the program never printed: " + std::string{text}};
        std::this_thread::sleep_for(5ms);
    }
}

Exit Program::wait() {
    int status = 0;
    rusage usage{};
    wait4(std::exchange(pid_, 0), &status, 0, &usage);
    const auto seconds = [](const timeval& time) { return time.tv_sec + time.tv_usec / 1e6; };
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .out = read_file(scratch_ / "out"),
            .err = read_file(scratch_ / "err"),
            .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
            .peak_kilobytes = usage.ru_maxrss};
}

std::vector<std::string> wrasse_command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), build_folder() / "bin/wrasse");
    return arguments;
}

}  // namespace wrasse::testing
