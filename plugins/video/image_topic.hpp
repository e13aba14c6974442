#pragma once

#include "address.hpp"
#include "bag.hpp"
#include "reader.hpp"

namespace wrasse::video {

/// The images on one topic of a recording or a bag, which may be split into several files.
class ImageTopic : public Reader {
public:
    ImageTopic(const Address& address, const ReadContext& context, std::uint64_t first);

    std::optional<Picture> next() override;
    void skip(std::uint64_t frames) override;
    std::optional<std::uint64_t> length() const override;

private:
    struct Part {
        std::filesystem::path file;
        std::uint64_t frames = 0;
    };

    ImageTopic(std::vector<Part> parts, std::string topic, const ReadContext& context);
    Bag& bag();
    void leave_part();
    std::optional<Picture> read();
    int sample_brightest() const;

    const ReadContext& context_;
    std::vector<Part> parts_;
    std::string topic_;
    std::size_t part_ = 0;
    std::uint64_t position_ = 0;  ///< In that part.
    std::unique_ptr<Bag> bag_;    ///< That part, once it is needed.
    std::optional<std::int64_t> first_log_time_;
    std::optional<int> brightest_;
};

}  // namespace wrasse::video
