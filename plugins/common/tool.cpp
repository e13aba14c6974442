#include "common/tool.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

namespace wrasse::common {

int run_tool(CLI::App& app, int argc, char** argv, const std::function<void()>& work) {
    try {
        app.parse(argc, argv);
        work();
        return 0;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "{0}: {1}. See `{0} --help`\n", app.get_name(), error.what());
        return 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", app.get_name(), error.what());
        return dynamic_cast<const WrongCall*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace wrasse::common
