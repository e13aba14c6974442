/// The CSV files of rost-cli: rows of words or of positions, and a model.
#include "fuzzer.hpp"

#include "topics/rost/model_csv.hpp"
#include "topics/rost/number_rows.hpp"

namespace wrasse::fuzz {

static void read_rost(std::string_view bytes) {
    const std::filesystem::path file = as_file(bytes, "input.csv");
    for (topics::NumberRows rows{file}; rows.next();) insist(!rows.numbers().empty(), "a row has its time");
    topics::unpack(topics::read_model_csv(file));
}

Fuzzer rost_fuzzer() {
    return {read_rost,
            {"0,5,17\n1,3,2\n", "\xEF\xBB\xBF# counts\r\n\"1\";+2;3.0;\r\n\r\n4\t5\t6e1\r"},
            "nan inf -1 0.5 1e99 2147483647 4294967296 | \"\""};
}

}  // namespace wrasse::fuzz
