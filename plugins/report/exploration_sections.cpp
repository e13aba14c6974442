#include "exploration_sections.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "labelling.hpp"
#include "markup.hpp"
#include "pictures.hpp"
#include "plot.hpp"
#include "summary_folder.hpp"

namespace wrasse::report {
namespace {

// What keeps the page small. The files beside it hold everything.
constexpr std::size_t most_members = 52;
constexpr std::size_t most_comparisons = 12;
constexpr std::size_t most_overlays = 12;
constexpr std::size_t most_topics = 24;
constexpr int picture_side = 720;

/// A to Z, then AA, AB and so on.
std::string letter(std::size_t index) {
    return (index < 26 ? "" : letter(index / 26 - 1)) + static_cast<char>('A' + index % 26);
}

std::string swatch(std::uint32_t rgb) {
    return fmt::format(R"(<i class="swatch" style="background:{}"></i>)", css_colour(rgb));
}

std::string picture(const cv::Mat& image, std::string_view description) {
    return embed_jpeg(encode_jpeg(image, Quality::page), description);
}

std::string card(std::string_view picture_html, std::string_view caption_html, std::string_view histogram_html = "") {
    return fmt::format("<figure>{}<figcaption><div>{}</div>{}</figcaption></figure>\n", picture_html, caption_html,
                       histogram_html);
}

/// A topic matters if it is common in the dive or in the summary, where the rare things are.
std::vector<double> topic_weights(const DiveLog& log) {
    const auto& members = log.latest.summary.members;
    std::vector<double> weights;
    for (std::size_t k = 0; k < log.topics.size(); ++k) {
        double& weight = weights.emplace_back(log.topics[k].whole().mean().value);
        for (const SummaryMember& member : members) {
            if (k < member.topics.size() && member.topics[k] > 0)
                weight += member.topics[k] / static_cast<double>(members.size());
        }
    }
    return weights;
}

class Writer {
public:
    Writer(const DiveLog& log, const Album& album)
        : log_(log),
          album_(album),
          members_(in_order(log.latest.summary)),
          weights_(topic_weights(log)),
          palette_(weights_) {
        members_.resize(std::min(members_.size(), most_members));
        for (const Photo& photo : album.samples()) labellings_.try_emplace(&photo, photo.topics, log.latest.topics);
        for (const SummaryMember& member : members_) {
            if (const Photo* photo = album.find(member.time))
                labellings_.try_emplace(photo, photo->topics, log.latest.topics);
        }
    }

    Section overview() const {
        std::string html =
            fmt::format(R"(<div class="facts">{}{}{}{}</div>)",
                        fact(moment(log_.latest.time - log_.first_time), "length of the dive"),
                        fact(count_text(log_.frames), log_.frames == 1 ? "frame looked at" : "frames looked at"),
                        fact(count_text(log_.slowdowns),
                             log_.slowdowns == 1 ? "slow-down for a closer look" : "slow-downs for a closer look"),
                        fact(percent_text(static_cast<double>(log_.slow_frames) / static_cast<double>(log_.frames)),
                             "of frames under half speed"));
        html +=
            "<p>The robot sorts what it sees into <b>topics</b>: kinds of texture and colour that tend to occur "
            "together, such as sand or a type of coral. It learns them during the dive and does not know their "
            "names. A view whose mix of topics is unlike any before it is a <b>surprise</b>, and makes the robot "
            "slow down.</p>";
        if (const std::uint64_t sent = log_.latest.frame.index + 1; sent > log_.frames) {
            html += fmt::format(R"(<p><span class="alert">This report missed {} of the camera's {} frames.</span> )"
                                "They were dropped so that the robot kept up.</p>",
                                count_text(sent - log_.frames), count_text(sent));
        }
        return {Place::overview, "", html};
    }

    Section summary() const {
        if (members_.empty()) return {};
        std::string chosen;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const Photo* photo = album_.find(members_[i].time);
            chosen += card(photo ? picture(shrink(photo->pixels(), picture_side), "Summary image " + letter(i))
                                 : R"(<div class="absent">This frame was dropped before it reached the report</div>)",
                           member_caption(i) + (photo ? origin(*photo) : ""), histogram(members_[i].topics));
        }
        std::string even;
        for (const Photo* photo : album_.evenly_spaced(std::min(members_.size(), most_comparisons))) {
            even += card(picture(shrink(photo->pixels(), 400), "The view at " + moment(photo->time)),
                         moment(photo->time) + origin(*photo), histogram(labellings_.at(photo).shares()));
        }
        const std::size_t size = log_.latest.summary.members.size();
        return {Place::summary, "What the robot saw",
                fmt::format(
                    R"(<p>The summary: the images that it kept to stand for the whole dive. The bars show how )"
                    R"(much of each image belongs to each topic. {} at full size in the folder “summary”.</p>)"
                    R"(<div class="gallery">{}</div><h3>For comparison: evenly spaced frames</h3>)"
                    R"(<p>What a camera on a timer would have brought back.</p><div class="gallery small">{}</div>)",
                    size > members_.size() ? fmt::format("These are the first {}; all {} are", members_.size(), size)
                                           : "The images are",
                    chosen, even)};
    }

    Section over_time() const {
        if (log_.frames < 2) return {};
        TimePlot topics = plot(percentages());
        for (const std::size_t k : palette_.coloured()) topics.layer(log_.topics[k], css_colour(palette_.rgb(k)));
        if (palette_.has_grey()) topics.layer(grey_share(), css_colour(Palette::grey));
        TimePlot surprise = plot(surprise_scale());
        TimePlot speed = plot(percentages());
        for (std::size_t i = 0; i < members_.size(); ++i) {
            for (TimePlot* each : {&topics, &surprise, &speed}) each->mark(members_[i].time, letter(i));
        }
        return {Place::timeline, "The dive over time",
                fmt::format("<p>The letters mark the summary's images. The first moments are often surprising, since "
                            "everything is new.{}</p>{}{}{}{}",
                            log_.q.is_thinned() ? " Dark lines are short averages; pale ones reach every peak." : "",
                            legend(), topics.figure("Topics", "Each one's share of the view, as judged at the time."),
                            surprise.guide(1)
                                .line(log_.q, "#b8480a")
                                .figure("Surprise", "0 is familiar. Above the dashed line a view is new."),
                            speed.line(log_.speed, "#0b5f8a")
                                .figure("Speed", "What the robot asked for, as a share of its cruising speed."))};
    }

    Section topics() const {
        std::string overlays;
        for (std::size_t i = 0; i < std::min(members_.size(), most_overlays); ++i) {
            const Photo* photo = album_.find(members_[i].time);
            if (!photo) continue;
            cv::Mat canvas;
            draw_topics(shrink(photo->pixels(), picture_side), photo->topics.words, labellings_.at(photo).labels(),
                        palette_, canvas);
            overlays += card(picture(canvas, "The topics in summary image " + letter(i)), member_caption(i));
        }
        const auto examples = purest_examples();
        std::vector<std::size_t> listed = heaviest(weights_, most_topics);
        std::ranges::sort(listed);
        std::string rows;
        for (const std::size_t k : listed) rows += topic_row(k, examples[k]);
        return {
            Place::topics, "The topics",
            fmt::format(R"(<p>The summary's images again, with a dot on each patch that the robot examined, in the )"
                        R"(colour of its topic as the topics stood at the end.</p>{}<div class="gallery">{}</div>)"
                        "<h3>What each topic looks like</h3><p>Its purest patches, and its share of the view from "
                        "the start of the dive to the end.{}</p>{}",
                        legend(), overlays,
                        listed.size() < weights_.size()
                            ? fmt::format(" These are the main {} of {}.", listed.size(), weights_.size())
                            : "",
                        rows)};
    }

private:
    struct Example {
        const Photo* photo;
        Labelling::Patch patch;
    };

    std::string moment(std::int64_t time) const {
        return clock_text(to_seconds(Time{time}), log_.latest.time < 60'000'000'000 ? 1 : 0);
    }

    std::string member_caption(std::size_t i) const {
        return fmt::format(R"(<span class="tag">{}</span> {})", letter(i), moment(members_[i].time));
    }

    std::string origin(const Photo& photo) const {
        const std::string_view source = photo.frame.source.view();
        const bool is_one_source = log_.first_frame.source == source && log_.latest.frame.source == source;
        return fmt::format("<small>frame {}{}</small>", photo.frame.index, is_one_source ? "" : ", " + escape(source));
    }

    std::string legend() const {
        std::string html;
        for (const std::size_t k : palette_.coloured())
            html += fmt::format("<span>{}Topic {}</span>", swatch(palette_.rgb(k)), k);
        if (palette_.has_grey()) html += fmt::format("<span>{}All others (+)</span>", swatch(Palette::grey));
        return fmt::format(R"(<div class="legend">{}</div>)", html);
    }

    std::string histogram(std::span<const float> shares) const {
        std::string html;
        const auto bar = [&](std::string_view label, std::uint32_t rgb, double share) {
            html += fmt::format(R"(<span title="{}"><i style="--c:{};--h:{:.0f}%"></i>{}</span>)", percent_text(share),
                                css_colour(rgb), 100 * share, label);
        };
        double others = std::reduce(shares.begin(), shares.end(), 0.0);
        for (const std::size_t k : palette_.coloured()) {
            const double share = k < shares.size() ? shares[k] : 0;
            bar(fmt::to_string(k), palette_.rgb(k), share);
            others -= share;
        }
        if (palette_.has_grey()) bar("+", Palette::grey, std::max(others, 0.0));
        return fmt::format(R"(<div class="bars">{}</div>)", html);
    }

    TimePlot plot(Scale scale) const { return {log_.first_time, log_.latest.time, std::move(scale)}; }

    static Scale percentages() { return {.ticks = {{0, "0%"}, {0.5, "50%"}, {1, "100%"}}}; }

    Scale surprise_scale() const {
        Scale scale = Scale::holding(0, std::max(log_.q.whole().highest.value, 1.0));
        if (scale.high > 4) {
            scale.square_root = true;
            scale.ticks = {{0, "0"}, scale.ticks[1], scale.ticks.back()};
            if (scale.high <= 60) scale.ticks[1] = {1, "1"};
        }
        return scale;
    }

    Series grey_share() const {
        Series share;
        const std::span buckets = log_.topics.front().buckets();
        for (std::size_t i = 0; i < buckets.size(); ++i) {
            double sum = 0;
            for (std::size_t k = 0; k < log_.topics.size(); ++k) {
                if (palette_.rgb(k) == Palette::grey) sum += log_.topics[k].buckets()[i].mean().value;
            }
            share.add(buckets[i].mean().time, sum);
        }
        return share;
    }

    /// For each topic, patches where it outweighs all others: the purest of each quarter of the frames that have one.
    std::vector<std::vector<Example>> purest_examples() const {
        std::map<std::int64_t, const Photo*> photos;  // A member's image is larger than its sample.
        for (const Photo& photo : album_.samples()) photos[photo.time] = &photo;
        for (const SummaryMember& member : members_) {
            if (const Photo* photo = album_.find(member.time)) photos[photo->time] = photo;
        }
        std::vector<std::vector<Example>> examples(log_.topics.size());
        for (const auto& [time, photo] : photos) {
            const auto patches = labellings_.at(photo).purest_patches();
            for (std::size_t k = 0; k < std::min(patches.size(), examples.size()); ++k) {
                if (patches[k].purity > 0.5) examples[k].push_back({photo, patches[k]});
            }
        }
        for (std::vector<Example>& all : examples) {
            const std::size_t parts = std::min<std::size_t>(all.size(), 4);
            for (std::size_t i = 0; i < parts; ++i) {
                all[i] = *std::ranges::max_element(all.begin() + i * all.size() / parts,
                                                   all.begin() + (i + 1) * all.size() / parts, {},
                                                   [](const Example& example) { return example.patch.purity; });
            }
            all.resize(parts);
        }
        return examples;
    }

    std::string topic_row(std::size_t k, const std::vector<Example>& examples) const {
        std::string patches = examples.empty() ? "<small>It fills no patch of the frames that were kept.</small>" : "";
        for (const auto& [photo, patch] : examples) {
            const cv::Mat image = photo->pixels();
            const int side = std::max(static_cast<int>(Labelling::cell_side * std::max(image.cols, image.rows)), 1);
            cv::Mat crop;
            cv::getRectSubPix(image, {side, side},
                              cv::Point2d(patch.centre.x * image.cols, patch.centre.y * image.rows), crop);
            patches += picture(shrink(crop, 160), fmt::format("Topic {} at {}", k, moment(photo->time)));
        }
        const Series& share = log_.topics[k];
        const std::string colour = css_colour(palette_.rgb(k));
        return fmt::format(
            R"(<figure class="topic"><figcaption>{}<b>Topic {}</b><small>{} of the dive</small>)"
            R"(</figcaption><div class="examples">{}</div>{}</figure>)"
            "\n",
            swatch(palette_.rgb(k)), k, percent_text(share.whole().mean().value), patches,
            log_.frames < 2 ? "" : plot({}).layer(share, colour).line(share, colour).sketch("Its share over time"));
    }

    const DiveLog& log_;
    const Album& album_;
    std::vector<SummaryMember> members_;
    std::vector<double> weights_;
    Palette palette_;
    std::map<const Photo*, Labelling> labellings_;
};

}  // namespace

std::vector<Section> exploration_sections(const DiveLog& log, const Album& album) {
    if (log.frames == 0)
        return {{Place::overview, "No frames", "<p>The run ended before any frame reached this report.</p>"}};
    const Writer writer(log, album);
    return {writer.overview(), writer.summary(), writer.over_time(), writer.topics()};
}

std::string footage_name(const DiveLog& log) {
    const std::string_view first = log.first_frame.source.view();
    const std::string_view last = log.latest.frame.source.view();
    return first == last ? std::string(first) : fmt::format("{} to {}", first, last);
}

}  // namespace wrasse::report
