#include "fuzzer.hpp"

#include "support/program.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace wrasse::fuzz {

std::filesystem::path as_file(std::string_view bytes, const char* name) {
    // Written over, because ext4 waits for the disk when a file is emptied and written again.
    std::ofstream{name, std::filesystem::exists(name) ? std::ios::in : std::ios::out} << bytes;
    std::filesystem::resize_file(name, bytes.size());
    return name;
}

std::vector<std::string> tiny_bags(std::string_view extension) {
    const std::filesystem::path folder = std::filesystem::absolute("bags");
    if (std::filesystem::create_directory(folder)) {
        setenv("TMPDIR", std::filesystem::current_path().c_str(), 1);
        const std::filesystem::path root = testing::source_folder();
        testing::Program python{{root / "build/venv/bin/python", root / "tests/plugins/video/bags.py", "tiny"}, folder};
        const testing::Exit exit = python.wait();
        insist(exit.status == 0, exit.err.c_str());
    }
    std::vector<std::string> bags;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator{folder}) {
        if (file.native().ends_with(extension)) bags.push_back(testing::read_file(file));
    }
    return bags;
}

void insist(bool holds, const char* promise) {
    if (holds) return;
    fmt::print(stderr, "broken promise: {}\n", promise);
    std::abort();
}

static const Fuzzer& chosen() {
    static const Fuzzer fuzzer = WRASSE_FUZZER();
    return fuzzer;
}

}  // namespace wrasse::fuzz

/// Writes the seeds and the dictionary, before libFuzzer looks for them.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    using namespace wrasse;
    const fuzz::Fuzzer& fuzzer = fuzz::chosen();
    fuzz::insist(!fuzzer.seeds.empty(), "there are seeds");
    for (int count = 0; const std::string& seed : fuzzer.seeds) {
        fuzzer.parse(seed);  // A seed that is refused has fallen behind its format, and would leave the fuzzer outside.
        testing::write_file(fmt::format("corpus/seed-{}", count++), seed);
    }
    std::ofstream dictionary{"dictionary"};
    dictionary << "# For -dict\n";
    std::istringstream words{fuzzer.dictionary};
    for (std::string word; words >> word; dictionary << "\"\n") {
        dictionary << '"';
        for (const unsigned char letter : word) dictionary << fmt::format("\\x{:02x}", letter);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) try {
    wrasse::fuzz::chosen().parse({bytes, size});
    return 0;
} catch (const std::runtime_error&) {
    return 0;
}
