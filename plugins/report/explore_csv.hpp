#pragma once

#include <wrasse/page.hpp>

#include <filesystem>
#include <fstream>
#include <optional>

#include "dive_log.hpp"

namespace wrasse::report {

using page::csv_text;

/// explore.csv. Each row is handed to the system at once, so a run that is killed keeps its rows.
class ExploreCsv {
public:
    explicit ExploreCsv(std::filesystem::path file);

    void add(const Observation& observation);

    /// Gives a file with no rows its header.
    void finish();

private:
    void append(std::string_view text);
    void write_header(std::size_t topics);

    std::filesystem::path file_;
    std::ofstream stream_;
    std::optional<std::size_t> topics_;  ///< How many columns of them the header has.
};

}  // namespace wrasse::report
