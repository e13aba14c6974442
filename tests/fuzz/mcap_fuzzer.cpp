/// MCAP files, read through, by their indexes, and as the recording of a run.
#include "fuzzer.hpp"

#include "records.hpp"
#include "replay/recording.hpp"

#include <wrasse/cdr.hpp>

namespace wrasse::fuzz {

static void read_mcap(std::string_view bytes) {
    const std::filesystem::path file = as_file(bytes, "input.mcap");
    for (const bool skips : {false, true}) {
        mcap::Reader reader{file, [&](const mcap::Channel& channel) { return !skips || channel.topic != "/b"; }};
        if (skips) reader.tally();
        for (std::size_t steps = 0; reader.next() || reader.pass_damage(); reader.skip(skips ? 2 : 0)) {
            insist(++steps < 1000 * bytes.size(), "a file ends");
        }
    }
    if (mcap::Reader{file}.metadata(record::setup_record) != nullptr) const replay::Recording recording{file};
}

/// Without chunks, and so without checksums.
static std::string tiny_recording() {
    using enum mcap::Opcode;
    const mcap::Metadata setup{{"version", "1"}, {"wrasse", ""},    {"graph_file", ""}, {"graph", "{}"},  {"seed", "0"},
                               {"threads", "1"}, {"clock", "live"}, {"kernels", ""},    {"epoch_ns", "5"}};
    mcap::Records records;
    records.put_magic().add(header, "ros2", "wrasse").add(metadata, record::setup_record, setup);
    const auto add = [&](std::uint16_t id, std::string_view topic, const std::vector<std::byte>& data) {
        records.add(channel, id, std::uint16_t{0}, topic, "cdr", mcap::Metadata{});
        records.add(message, id, std::uint32_t{0}, std::uint64_t{7}, std::uint64_t{7}, mcap::Bytes{data});
    };
    add(1, record::changes_topic, cdr::encode(record::NodeChange{"a", "b", "{}"}));
    add(2, record::files_topic, cdr::encode(record::InputFile{"model"}));
    add(3, "/b", {});
    return std::string{mcap::as_text(records.bytes())};
}

Fuzzer mcap_fuzzer() {
    Fuzzer fuzzer{read_mcap, tiny_bags(".mcap"), "zstd lz4 /b"};
    fuzzer.seeds.push_back(tiny_recording());
    return fuzzer;
}

}  // namespace wrasse::fuzz
