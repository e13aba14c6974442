#include "model_csv.hpp"

#include "common/replace_file.hpp"
#include "number_rows.hpp"

#include <fmt/format.h>

#include <limits>

namespace wrasse::topics {

SavedModel read_model_csv(const std::filesystem::path& file) {
    constexpr std::uint32_t most = std::numeric_limits<std::int32_t>::max();
    std::optional<Counts> counts;
    std::vector<std::uint32_t> sums;
    for (NumberRows rows{file}; rows.next();) {
        const std::size_t size = rows.numbers().size();
        if (size > max_vocabulary) throw rows.fault(fmt::format("a model has at most {} words", max_vocabulary));
        if (!counts) {
            counts.emplace(size, 1);
            sums.resize(size);
        } else if (counts->topics() == max_topics) {
            throw rows.fault(fmt::format("a model has at most {} topics, one on each row", max_topics));
        } else {
            counts->add_topic();
        }
        if (size != sums.size())
            throw rows.fault(fmt::format("this topic has {} counts, but the first has {}", size, sums.size()));
        for (std::size_t word = 0; word < size; ++word) {
            const std::uint32_t count = rows.whole(word, most - sums[word], "a count");
            sums[word] += count;
            counts->add(word, counts->topics() - 1, static_cast<std::int32_t>(count));
        }
    }
    if (!counts) throw std::runtime_error(file.string() + " has no rows: a model has one for each topic");
    return pack(*counts, unknown_vocabulary);
}

void write_model_csv(const std::filesystem::path& file, const Counts& counts) {
    std::string text;
    for (std::size_t topic = 0; topic < counts.topics(); ++topic) {
        for (std::size_t word = 0; word < counts.vocabulary(); ++word)
            fmt::format_to(std::back_inserter(text), "{},", counts.row(word)[topic]);
        text.back() = '\n';
    }
    common::replace_file(file, text);
}

}  // namespace wrasse::topics
