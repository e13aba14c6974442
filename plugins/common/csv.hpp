/// Comma-separated values as spreadsheets write them: RFC 4180, with any delimiter and any line ending.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wrasse::common {

class CsvReader {
public:
    /// `text` must outlive the reader.
    CsvReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

    /// The next row's cells, without the blanks around them. A quote that is never closed runs to the end of the text.
    std::optional<std::vector<std::string>> next();
    /// Where that row began, from 1.
    int line() const { return line_; }
    bool ended_inside_quotes() const { return inside_quotes_; }

private:
    std::string cell();
    bool take_line_end();

    std::string_view rest_;
    char delimiter_;
    int line_ = 0;
    int next_line_ = 1;
    bool inside_quotes_ = false;
};

/// One row without its line ending, quoted where need be.
std::string csv_row(const std::vector<std::string>& cells, char delimiter);

}  // namespace wrasse::common
