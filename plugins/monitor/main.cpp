/// wrasse monitor: a page that shows a running graph, changes its parameters and stops it.

#include "common/tool.hpp"
#include "page_files.hpp"
#include "routes.hpp"
#include "token.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <csignal>
#include <thread>

namespace wrasse::monitor {
namespace {

struct Options {
    std::string run;
    std::string address = "127.0.0.1";
    int port = 8642;
    std::string token_file;
};

std::string address_fault(const std::string& address) {
    in6_addr parsed{};
    if (inet_pton(AF_INET, address.c_str(), &parsed) == 1 || inet_pton(AF_INET6, address.c_str(), &parsed) == 1) {
        return {};
    }
    return "expected one of this machine's IP addresses, or 0.0.0.0 for all, not '" + address + "'";
}

std::string host_to_open(const std::string& address) {
    if (address != "0.0.0.0" && address != "::") return common::host_of(address);
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), HOST_NAME_MAX);
    return name.data();
}

void serve_monitor(const Options& options) {
    // Each watch has a new thread, and each thread's own heap would keep its own freed frames.
    mallopt(M_ARENA_MAX, 1);
    // Every other user of the machine can reach loopback, so it needs a token as much as any address.
    const std::string token = options.token_file.empty() ? new_token() : token_in(options.token_file);
    common::PageServer server{page_files(), {options.address, options.port, token}};
    const auto follower = std::make_shared<Follower>(options.run);
    add_routes(server, *follower);
    std::thread{&Follower::follow, follower}.detach();

    // The monitor writes nothing, so there is nothing to finish.
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { std::_Exit(0); });
    // A service's output goes to a log that others may read.
    fmt::print("Open http://{}:{}/#{}\n", host_to_open(options.address), server.port(),
               options.token_file.empty() ? token : "TOKEN, with the TOKEN in " + options.token_file);
    std::fflush(stdout);
    fmt::print(stderr, "Anyone with that address can command the run. Ctrl-C ends the monitor, and not the run.\n");
    server.serve();
}

}  // namespace
}  // namespace wrasse::monitor

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): CLI11 throws here only for a faulty option
    wrasse::monitor::Options options;
    CLI::App app("Serves a page that shows a running graph, changes its parameters and stops it.", "wrasse monitor");
    app.add_option("--run", options.run, "The run's folder; by default your only run")->type_name("DIR");
    app.add_option("--token-file", options.token_file, "Keep the token here, so that the page's address stays the same")
        ->type_name("FILE");
    app.option_defaults()->always_capture_default();
    app.add_option("--listen", options.address, "An IP address of this machine, or 0.0.0.0 for all")
        ->check(wrasse::monitor::address_fault)
        ->type_name("ADDRESS");
    app.add_option("--port", options.port, "The page's port; 0 takes any free one")->check(CLI::Range(0, 65'535));
    return wrasse::common::run_tool(app, argc, argv, [&] { serve_monitor(options); });
}
