#pragma once

#include "common/csv.hpp"

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace wrasse::topics {

/// A finite number, and nothing else.
std::optional<double> parse_number(std::string_view text);

/// Reads one of rost-cli's files, a row at a time: numbers only, no header, and rows of any length.
class NumberRows {
public:
    static constexpr std::size_t longest_line = 32 << 20;

    explicit NumberRows(std::filesystem::path file);

    /// Moves to the next row that is neither blank nor a comment. Returns whether there is one.
    bool next();

    std::span<const double> numbers() const { return numbers_; }
    const std::string& first_cell() const { return first_cell_; }

    /// The number in a column, counted from 0, which must be whole and from 0 to `most`. `what` is as in "a count".
    std::uint32_t whole(std::size_t column, std::uint32_t most, std::string_view what) const;

    /// The file's name and the present line.
    std::string place() const;
    std::runtime_error fault(std::string_view text) const;

private:
    std::optional<std::vector<std::string>> next_cells();

    std::filesystem::path file_;
    std::ifstream stream_;
    std::unique_ptr<char[]> text_;
    std::optional<common::CsvReader> reader_;  ///< Of `text_`, which holds several rows if they end in CR alone.
    std::size_t line_ = 0;
    std::vector<double> numbers_;
    std::string first_cell_;
};

}  // namespace wrasse::topics
