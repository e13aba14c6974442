#include "fuzzer.hpp"

#include "labels/labels.hpp"

namespace wrasse::fuzz {

static void read_turns(std::string_view bytes) {
    for (const steering::Label& label : steering::read_labels(as_file(bytes, "input.csv"))) {
        const steering::Turn turn = label.turn.value_or(steering::Turn{});
        insist(std::max(std::abs(turn.yaw), std::abs(turn.pitch)) <= 3, "classes run from -3 to 3");
    }
}

Fuzzer labels_fuzzer() {
    return {read_turns,
            {"file,frame,yaw,pitch,version\na.jpg,,-1,0,1\ndive.mp4,250,3,1,1\ndive.bag#/left,275,,,1\n",
             "\xEF\xBB\xBF"
             "Dive 3\r\nImage;Yaw;Pitch\r\n\"a;\"\"b\\c.jpg\";+2,0;\u22121\r\n"},
            "nan inf 1e99 2.000 4294967296 | \"\" ../"};
}

}  // namespace wrasse::fuzz
