#include "csv.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace wrasse::common {

std::optional<std::vector<std::string>> CsvReader::next() {
    if (rest_.empty()) return std::nullopt;
    line_ = next_line_;
    std::vector<std::string> cells{cell()};
    while (rest_.starts_with(delimiter_)) {
        rest_.remove_prefix(1);
        cells.push_back(cell());
    }
    take_line_end();
    return cells;
}

std::string CsvReader::cell() {
    const auto skip_blanks = [](std::string_view& text, char delimiter) {
        while (!text.empty() && text[0] != delimiter && (text[0] == ' ' || text[0] == '\t')) text.remove_prefix(1);
    };
    std::string text;
    skip_blanks(rest_, delimiter_);
    if (rest_.starts_with('"')) {
        rest_.remove_prefix(1);
        inside_quotes_ = true;
    }
    while (inside_quotes_ && !rest_.empty()) {
        const std::string_view before = rest_;
        if (rest_.starts_with("\"\"")) {
            text += '"';
            rest_.remove_prefix(2);
        } else if (rest_.starts_with('"')) {
            inside_quotes_ = false;
            rest_.remove_prefix(1);
        } else {
            if (!take_line_end()) rest_.remove_prefix(1);
            text += before.substr(0, before.size() - rest_.size());
        }
    }
    const std::string_view bare = rest_.substr(0, rest_.find_first_of(std::string{delimiter_, '\r', '\n'}));
    rest_.remove_prefix(bare.size());
    return text += bare.substr(0, bare.find_last_not_of(" \t") + 1);
}

bool CsvReader::take_line_end() {
    if (!rest_.starts_with('\r') && !rest_.starts_with('\n')) return false;
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++next_line_;
    return true;
}

std::string csv_row(const std::vector<std::string>& cells, char delimiter) {
    std::ostringstream row;
    for (const std::string& cell : cells) {
        if (&cell != cells.data()) row << delimiter;
        if (cell.find_first_of(",;|\t\r\n\" ") == std::string::npos) {
            row << cell;
        } else {
            row << std::quoted(cell, '"', '"');
        }
    }
    return row.str();
}

}  // namespace wrasse::common
