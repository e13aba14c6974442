#include "topic_key.hpp"

#include "markup.hpp"
#include "pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace wrasse::report {
namespace {

constexpr std::size_t examples_of_each = 5;

std::vector<double> topic_weights(const DiveLog& log) {
    const auto& members = log.latest.summary.members;
    std::vector<double> weights;
    for (std::size_t k = 0; k < log.topics.size(); ++k) {
        double& weight = weights.emplace_back(log.topics[k].whole().mean().value);
        for (const SummaryMember& member : members) {
            if (k < member.topics.size() && member.topics[k] > 0) {
                weight += member.topics[k] / static_cast<double>(members.size());
            }
        }
    }
    return weights;
}

}  // namespace

TopicKey::TopicKey(const DiveLog& log, std::span<const Photo* const> photos)
    : weights_(topic_weights(log)), palette_(weights_), examples_(weights_.size()) {
    std::map<std::int64_t, const Photo*> moments;
    for (const Photo* photo : photos) {
        labellings_.try_emplace(photo, photo->topics, log.latest.topics);
        moments.emplace(photo->time, photo);
    }
    for (const auto& [time, photo] : moments) {
        const std::vector patches = labelling(*photo).purest_patches();
        for (std::size_t k = 0; k < std::min(patches.size(), examples_.size()); ++k) {
            if (patches[k].purity > 0.5) examples_[k].push_back({photo, patches[k]});
        }
    }
    // The purest of each stretch, since the purest of all would be one spot in consecutive frames.
    for (std::vector<Example>& all : examples_) {
        const std::size_t parts = std::min(all.size(), examples_of_each);
        for (std::size_t i = 0; i < parts; ++i) {
            all[i] = *std::ranges::max_element(all.begin() + i * all.size() / parts,
                                               all.begin() + (i + 1) * all.size() / parts, {}, &Example::purity);
        }
        all.resize(parts);
    }
}

std::vector<std::size_t> TopicKey::main_topics(std::size_t count) const {
    std::vector<std::size_t> topics = heaviest(weights_, count);
    std::ranges::sort(topics);
    return topics;
}

std::string TopicKey::Example::picture(std::size_t topic, int side) const {
    const cv::Mat square = square_around(photo->pixels(), {patch.x, patch.y}, Labelling::cell_side);
    return embed(shrink(square, side), fmt::format("Topic {} in frame {}", topic, photo->frame.index));
}

std::string TopicKey::examples(std::size_t topic) const {
    std::string html = examples_[topic].empty() ? "<small>It is too scattered or too rare to show.</small>" : "";
    for (const Example& example : examples_[topic]) html += example.picture(topic, 160);
    return html;
}

std::string TopicKey::legend() const {
    std::string html;
    const auto entry = [&](std::uint32_t rgb, std::string_view picture, std::string_view name) {
        html += fmt::format(R"(<span><i style="background:{}">{}</i>{}</span>)", css_colour(rgb), picture, name);
    };
    for (const std::size_t k : palette_.coloured()) {
        const auto purest = std::ranges::max_element(examples_[k], {}, &Example::purity);
        entry(palette_.rgb(k), purest == examples_[k].end() ? "" : purest->picture(k, 80), fmt::format("Topic {}", k));
    }
    if (palette_.has_grey()) entry(Palette::grey, "", "All others (+)");
    return fmt::format(R"(<div class="legend">{}</div>)", html);
}

std::vector<double> TopicKey::bars(std::span<const float> shares) const {
    std::vector<double> heights;
    double others = std::reduce(shares.begin(), shares.end(), 0.0);
    for (const std::size_t k : palette_.coloured()) others -= heights.emplace_back(k < shares.size() ? shares[k] : 0);
    if (palette_.has_grey()) heights.push_back(std::max(others, 0.0));
    return heights;
}

std::string TopicKey::histogram(std::span<const float> shares, double full) const {
    const std::vector<std::size_t>& topics = palette_.coloured();
    std::string html;
    for (std::size_t i = 0; const double share : bars(shares)) {
        const bool is_grey = i == topics.size();
        html += fmt::format(R"(<span title="{}"><i style="--c:{};--h:{:.0f}%"></i>{}</span>)", percent_text(share),
                            is_grey ? css_colour(Palette::grey) : colour(topics[i]), 100 * share / full,
                            is_grey ? "+" : fmt::to_string(topics[i]));
        ++i;
    }
    return fmt::format(R"(<div class="bars">{}</div>)", html);
}

}  // namespace wrasse::report
