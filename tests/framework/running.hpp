/// The program, running a graph of probes beside the test.
#pragma once

#include "rig.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

#include <optional>
#include <thread>

namespace wrasse::testing {

struct Running {
    static std::vector<std::string> with_probes(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--plugin-path", probe_folder()});
        return wrasse_command(std::move(arguments));
    }

    Exit call(std::vector<std::string> arguments) const {
        return Program{with_probes(std::move(arguments)), home.path()}.wait();
    }

    Exit ctl(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"ctl", "--run", "out"});
        return run_wrasse(std::move(arguments), home.path());
    }

    /// Runs it live into "out", and returns once it answers.
    void launch(std::string_view nodes, std::vector<std::string> options = {}) {
        write_file(home / "g.json", graph_of(nodes));
        options.insert(options.begin(), {"run", "g.json", "--out", "out", "--clock", "live"});
        program.emplace(with_probes(std::move(options)), home.path());
        await([](const nlohmann::json& status) { return status["graph_time_s"] > 0; });
    }

    /// Throws if the run's status does not satisfy `holds` within a minute or so.
    template <class Condition>
    nlohmann::json await(const Condition& holds) const {
        for (int attempt = 0; attempt < 3000; ++attempt) {
            if (const Exit asked = ctl({"status", "--json"}); asked.status == 0) {
                if (auto status = nlohmann::json::parse(asked.out); holds(status)) return status;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds{20});
        }
        throw std::runtime_error{"the run never got there"};
    }

    void await_more_calls(const std::string& node, int more = 5) const {
        const int calls = await([](const auto&) { return true; })["nodes"][node]["calls"];
        await([&](const nlohmann::json& status) { return status["nodes"][node]["calls"] >= calls + more; });
    }

    TemporaryFolder home;
    std::optional<Program> program;
};

}  // namespace wrasse::testing
