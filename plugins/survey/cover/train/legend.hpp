#pragma once

#include "cover/train/mask_file.hpp"

#include <map>
#include <string>
#include <vector>

namespace wrasse::survey {

/// What the pixels of a mask become.
enum Truth : std::uint8_t { not_coral, coral, ignored };

/// What a user's masks mean, and a tally of what they hold.
class Legend {
public:
    /// Each word is a number, a range such as 0-5, or a colour such as ff8000. Throws WrongCall for any other.
    Legend(const std::vector<std::string>& coral_words, const std::vector<std::string>& ignored_words);

    /// A Truth for each pixel. Throws WrongCall if the mask is unreadable, or has a value that is named twice.
    cv::Mat1b read(const std::filesystem::path& mask);

    /// Throws WrongCall, listing the values, unless the masks read so far have both coral and something else.
    void require_both_classes() const;

    /// The commonest values of the masks read so far with that meaning, such as "3 (12.5%), ff8000 (0.2%)".
    std::string values(Truth truth) const;

    /// The words that no pixel has matched so far.
    std::vector<std::string> unused_words() const;

private:
    struct Entry {
        std::string word;
        Truth truth;
        int least = 0, most = -1;  ///< Of numbers
        std::int64_t colour = -1;

        Entry(const std::string& text, Truth meaning);
        bool matches(MaskValue value) const;
    };
    struct Tally {
        Truth truth = not_coral;
        std::uint64_t pixels = 0;
    };

    Truth meaning(MaskValue value) const;

    std::vector<Entry> entries_;
    std::map<MaskValue, Tally> seen_;
};

}  // namespace wrasse::survey
