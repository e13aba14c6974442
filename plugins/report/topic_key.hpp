#pragma once

#include "album.hpp"
#include "common/labelling.hpp"
#include "palette.hpp"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace wrasse::report {

using common::Labelling;

/// How one page shows the topics: their colours, their examples, and every photo labelled by the final model.
class TopicKey {
public:
    /// Examples are cut from `photos`, which must outlive the key.
    TopicKey(const DiveLog& log, std::span<const Photo* const> photos);

    const Palette& palette() const { return palette_; }
    std::string colour(std::size_t topic) const { return css_colour(palette_.rgb(topic)); }

    /// Of one of the photos.
    const Labelling& labelling(const Photo& photo) const { return labellings_.at(&photo); }

    /// Up to `count` topics, by number: those that are common in the dive, or in the summary, where rare things are.
    std::vector<std::size_t> main_topics(std::size_t count) const;

    /// Markup: patches that the topic fills, from all through the dive.
    std::string examples(std::size_t topic) const;

    /// Markup: each coloured topic with its purest patch.
    std::string legend() const;

    /// Markup: a bar for each colour. A share of `full` fills its bar.
    std::string histogram(std::span<const float> shares, double full) const;

    /// The shares of the coloured topics, and then of all the grey ones together, if there are any.
    std::vector<double> bars(std::span<const float> shares) const;

private:
    struct Example {
        const Photo* photo;
        Labelling::Patch patch;

        double purity() const { return patch.purity; }
        std::string picture(std::size_t topic, int side) const;
    };

    std::vector<double> weights_;
    Palette palette_;
    std::map<const Photo*, Labelling> labellings_;
    std::vector<std::vector<Example>> examples_;  ///< For each topic, in order of time.
};

}  // namespace wrasse::report
