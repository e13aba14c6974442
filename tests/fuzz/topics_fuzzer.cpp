/// Saved topics: after an `m` a model that is given its checksum, after a `p` a node's progress, and else a whole file.
#include "fuzzer.hpp"

#include "topics/storage.hpp"

#include <fmt/core.h>
#include <wrasse/cdr.hpp>
#include <wrasse/hosting/hash.hpp>

namespace wrasse::fuzz {

static void read_topics(std::string_view bytes) {
    std::string file{bytes};
    if (bytes.starts_with('p')) {
        topics::unpack(cdr::decode<topics::SavedProgress>(std::as_bytes(std::span{bytes.substr(1)})), {3, 2});
        return;
    }
    if (bytes.starts_with('m')) {
        file.replace(0, 1,
                     fmt::format("wrasse topic model 1\n{:016x}\n", hosting::Hash{}.add(bytes.substr(1)).value()));
    }
    topics::unpack(topics::read_model(as_file(file, "input.model")));
}

Fuzzer topics_fuzzer() {
    using topics::no_cell;
    const auto after = [](char kind, const std::vector<std::byte>& encoded) {
        return kind + std::string{reinterpret_cast<const char*>(encoded.data()), encoded.size()};
    };
    const topics::SavedModel model{7, 3, 2, std::vector{1, 2, 3, 4, 5, 6}};
    const topics::SavedFrame frame{std::vector<std::uint32_t>{2}, std::vector<topics::CellIndex>(6, no_cell),
                                   std::vector<topics::Word>{0, 2}, std::vector<topics::Label>{1, 0}};
    const topics::SavedProgress progress{1, std::vector{frame, frame}, std::vector<std::int64_t>{0, 0}, 64};
    topics::write_model("seed.model", model);
    return {read_topics,
            {testing::read_file("seed.model"), after('m', cdr::encode(model)), after('p', cdr::encode(progress))}};
}

}  // namespace wrasse::fuzz
