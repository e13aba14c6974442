#pragma once

#include <wrasse/page.hpp>

#include <filesystem>
#include <fstream>

#include "dive_log.hpp"

namespace wrasse::report {

using page::csv_text;

/// explore.csv. Each row is handed to the system at once, so a run that is killed keeps its rows.
/// A new topic gets a column, which is 0 in the rows before it.
class ExploreCsv {
public:
    explicit ExploreCsv(std::filesystem::path file);

    void add(const Observation& observation);

private:
    void append(std::string_view text);
    void widen(std::size_t topics);

    std::filesystem::path file_;
    std::ofstream stream_;
    std::size_t topics_ = 0;  ///< How many columns of them the header has.
};

}  // namespace wrasse::report
