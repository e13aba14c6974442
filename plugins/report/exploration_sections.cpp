#include "exploration_sections.hpp"

#include "markup.hpp"
#include "pictures.hpp"
#include "plot.hpp"
#include "summary_folder.hpp"
#include "topic_key.hpp"
#include "topic_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wrasse::report {
namespace {

// What keeps the page small. The files beside it hold everything.
constexpr std::size_t most_members = 48;
constexpr std::size_t most_large_pictures = 12;  // In one gallery.
constexpr std::size_t most_topics = 24;
constexpr int large_side = 720;
constexpr int small_side = 360;

/// A to Z, then AA, AB and so on.
std::string letter(std::size_t index) {
    return (index < 26 ? "" : letter(index / 26 - 1)) + static_cast<char>('A' + index % 26);
}

std::string tag(std::string_view label) { return fmt::format(R"(<span class="tag">{}</span> )", label); }

std::string card(std::string_view picture_html, std::string_view caption_html, std::string_view histogram_html = "") {
    return fmt::format("<figure>{}<figcaption><div>{}</div>{}</figcaption></figure>\n", picture_html, caption_html,
                       histogram_html);
}

std::string gallery(std::string_view cards, bool is_small = false) {
    return fmt::format(R"(<div class="gallery{}">{}</div>)", is_small ? " small" : "", cards);
}

std::vector<SummaryMember> shown_members(const Summary& summary) {
    std::vector<SummaryMember> members = in_order(summary);
    members.resize(std::min(members.size(), most_members));
    return members;
}

/// The members first, since they are larger than samples of the same frames.
std::vector<const Photo*> photos_at_hand(std::span<const SummaryMember> members, const Album& album) {
    std::vector<const Photo*> photos;
    for (const SummaryMember& member : members) {
        if (const Photo* photo = album.find(member.time)) photos.push_back(photo);
    }
    for (const Slowdown& slowdown : album.slowdowns()) photos.push_back(&slowdown.peak);
    for (const Photo& sample : album.samples()) photos.push_back(&sample);
    return photos;
}

/// The least tenth that no share reaches above.
double ceiling(double share) { return std::clamp(std::ceil(share * 10) / 10, 0.1, 1.0); }

class Writer {
public:
    Writer(const DiveLog& log, const Album& album)
        : log_(log),
          album_(album),
          members_(shown_members(log.latest.summary)),
          key_(log, photos_at_hand(members_, album)),
          legend_(key_.legend()) {
        const auto make_room = [&](std::span<const float> shares) {
            for (const double share : key_.bars(shares)) full_bar_ = std::max(full_bar_, ceiling(share));
        };
        for (const SummaryMember& member : members_) make_room(member.topics);
        for (const Photo* photo : comparisons()) make_room(key_.labelling(*photo).shares());
        for (const Slowdown& slowdown : album.slowdowns()) make_room(key_.labelling(slowdown.peak).shares());
    }

    Section overview() const {
        std::string html =
            fmt::format(R"(<div class="facts">{}{}{}{}</div>)",
                        fact(duration_text(to_seconds(Time{log_.latest.time - log_.first_time})), "of footage"),
                        fact(count_text(log_.frames), log_.frames == 1 ? "frame looked at" : "frames looked at"),
                        fact(count_text(log_.slowdowns),
                             log_.slowdowns == 1 ? "slow-down for a closer look" : "slow-downs for a closer look"),
                        fact(percent_text(static_cast<double>(log_.slow_frames) / static_cast<double>(log_.frames)),
                             "of frames under half speed"));
        if (const std::uint64_t sent = log_.latest.frame.index + 1; sent > log_.frames) {
            html += fmt::format(R"(<p><span class="alert">This report missed {} of the camera's {} frames.</span> )"
                                "They were dropped so that the robot kept up.</p>",
                                count_text(sent - log_.frames), count_text(sent));
        }
        html +=
            "<p>The robot sorts what it sees into <b>topics</b>: kinds of texture and colour that tend to occur "
            "together, such as sand or a type of coral. It learns them during the dive and does not know their "
            "names. A view whose mix of topics is unlike any before it is a <b>surprise</b>, and makes the robot "
            "slow down.</p>";
        return {Place::overview, "", html + legend_};
    }

    Section summary() const {
        if (members_.empty()) return {};
        const bool is_crowded = members_.size() > most_large_pictures;
        std::string chosen;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const Photo* photo = album_.find(members_[i].time);
            chosen += card(
                photo
                    ? embed(shrink(photo->pixels(), is_crowded ? small_side : large_side), "Summary image " + letter(i))
                    : R"(<div class="absent">This frame was dropped before it reached the report</div>)",
                member_caption(i) + (photo ? origin(*photo) : ""), key_.histogram(members_[i].topics, full_bar_));
        }
        std::string even;
        for (const Photo* photo : comparisons()) even += view(*photo, small_side, moment(photo->time));

        const std::size_t size = log_.latest.summary.members.size();
        return {Place::summary, "What the robot saw",
                fmt::format("<p>The summary: the images that it kept to stand for the whole dive. The bars show each "
                            "topic's share of the image, and a full bar is {}. {} at full size in the folder "
                            "“summary”.</p>{}<h3>For comparison: evenly spaced frames</h3>"
                            "<p>What a camera on a timer would have brought back.</p>{}",
                            percent_text(full_bar_),
                            size > members_.size()
                                ? fmt::format("These are the first {}; all {} are", members_.size(), size)
                                : "The images are",
                            gallery(chosen, is_crowded), gallery(even, true))};
    }

    Section topics() const {
        std::string overlays;
        for (std::size_t i = 0; i < std::min(members_.size(), most_large_pictures); ++i) {
            const Photo* photo = album_.find(members_[i].time);
            if (!photo) continue;
            cv::Mat canvas;
            draw_topics(shrink(photo->pixels(), large_side), photo->topics.words, key_.labelling(*photo).labels(),
                        key_.palette(), canvas);
            overlays += card(embed(canvas, "The topics in summary image " + letter(i)), member_caption(i));
        }
        const std::vector<std::size_t> listed = key_.main_topics(most_topics);
        double top = 0;
        for (const std::size_t k : listed) top = std::max(top, ceiling(log_.topics[k].whole().highest.value));
        std::string rows;
        for (const std::size_t k : listed) rows += topic_row(k, top);
        return {Place::topics, "The topics",
                fmt::format("<p>The summary's images again, with each part in the colour of its commonest topic, as "
                            "the topics stood at the end.</p>{}{}<h3>What each topic looks like</h3><p>Its purest "
                            "patches, and its share of the view through the dive, from 0 to {}.{}</p>{}",
                            legend_, gallery(overlays), percent_text(top),
                            listed.size() < log_.topics.size()
                                ? fmt::format(" These are the main {} of {}.", listed.size(), log_.topics.size())
                                : "",
                            rows)};
    }

    Section map(const FloorWords& floor) const {
        if (floor.tiles().empty()) return {};
        std::vector<Landmark> landmarks;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const Photo* photo = album_.find(members_[i].time);
            if (photo && photo->place) landmarks.push_back({*photo->place, letter(i)});
        }
        return {Place::topics, "The topics over the sea floor",
                fmt::format("<p>Each square of {:.2g} m has the colour of its commonest topic, as the topics stood at "
                            "the end. Letters mark the summary's images. The floor is taken to be level, {:g} m below "
                            "the camera.</p>{}{}",
                            floor.side(), floor.camera().altitude, legend_,
                            draw_topic_map(floor, log_.latest.topics, key_.palette(), landmarks))};
    }

    Section over_time() const {
        if (log_.frames < 2) return {};
        TimePlot topics = plot(Scale::percentages());
        for (const std::size_t k : key_.palette().coloured()) topics.layer(log_.topics[k], key_.colour(k));
        if (key_.palette().has_grey()) topics.layer(grey_share(), css_colour(Palette::grey));
        TimePlot surprise = plot(surprise_scale()).guide(1).line(log_.q, "#b8480a");
        TimePlot speed = plot(Scale::percentages()).line(log_.speed, "#0b5f8a");
        for (std::size_t i = 0; i < members_.size(); ++i) {
            for (TimePlot* each : {&topics, &surprise}) each->mark(members_[i].time, letter(i));
        }
        for (int number = 1; const Slowdown& slowdown : album_.slowdowns()) {
            speed.mark(slowdown.peak.time, fmt::to_string(number++));
        }
        return {Place::timeline, "The dive over time",
                fmt::format("<p>Letters mark the summary's images{}.{}</p>"
                            "{}{}{}{}{}",
                            log_.slowdowns > 0 ? ", and numbers the slow-downs shown below" : "",
                            log_.q.is_thinned() ? " Dark lines are short averages; pale ones reach every peak." : "",
                            legend_, topics.figure("Topics", "Each one's share of the view, as judged at the time."),
                            surprise.figure("Surprise", "0 is familiar. Above the dashed line a view is new."),
                            speed.figure("Speed", "What the robot asked for, as a share of its cruising speed."),
                            slowdowns())};
    }

private:
    std::string slowdowns() const {
        const std::span shown = album_.slowdowns();
        if (shown.empty()) return "";
        std::string cards;
        for (int number = 1; const Slowdown& slowdown : shown) {
            const std::string begin = moment(slowdown.begin);
            const std::string end = moment(slowdown.end);
            cards += view(slowdown.peak, large_side,
                          tag(fmt::to_string(number++)) + begin + (begin == end ? "" : " to " + end));
        }
        return fmt::format("<h3>What it slowed down for</h3><p>The most surprising frame of each slow-down.{}</p>{}",
                           shown.size() < log_.slowdowns ? fmt::format(" These are the strongest {} of {}.",
                                                                       shown.size(), count_text(log_.slowdowns))
                                                         : "",
                           gallery(cards));
    }

    std::vector<const Photo*> comparisons() const {
        return album_.evenly_spaced(std::min(members_.size(), most_large_pictures));
    }

    std::string view(const Photo& photo, int side, const std::string& caption_html) const {
        return card(embed(shrink(photo.pixels(), side), "The view at " + moment(photo.time)),
                    caption_html + origin(photo), key_.histogram(key_.labelling(photo).shares(), full_bar_));
    }

    std::string moment(std::int64_t time) const {
        return clock_text(to_seconds(Time{time}), log_.latest.time < 60'000'000'000 ? 1 : 0);
    }

    std::string member_caption(std::size_t i) const { return tag(letter(i)) + moment(members_[i].time); }

    std::string origin(const Photo& photo) const {
        const std::string_view source = photo.frame.source.view();
        const bool is_one_source = log_.first_frame.source == source && log_.latest.frame.source == source;
        return fmt::format("<small>frame {}</small>{}", photo.frame.index,
                           is_one_source ? "" : fmt::format("<small>{}</small>", escape(source)));
    }

    TimePlot plot(Scale scale) const { return {log_.first_time, log_.latest.time, std::move(scale)}; }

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
                if (key_.palette().rgb(k) == Palette::grey) sum += log_.topics[k].buckets()[i].mean().value;
            }
            share.add(buckets[i].mean().time, sum);
        }
        return share;
    }

    std::string topic_row(std::size_t k, double top) const {
        const Series& share = log_.topics[k];
        return fmt::format(
            R"(<figure class="topic"><figcaption style="border-color:{}"><b>Topic {}</b><small>{} of the dive</small>)"
            R"(</figcaption><div class="examples">{}</div>{}</figure>)"
            "\n",
            key_.colour(k), k, percent_text(share.whole().mean().value), key_.examples(k),
            log_.frames < 2 ? "" : plot({.high = top}).layer(share, key_.colour(k)).sketch("Its share over time"));
    }

    const DiveLog& log_;
    const Album& album_;
    std::vector<SummaryMember> members_;
    TopicKey key_;
    std::string legend_;
    double full_bar_ = 0.1;
};

}  // namespace

std::vector<Section> exploration_sections(const DiveLog& log, const Album& album, const FloorWords& floor) {
    if (log.frames == 0) {
        return {{Place::overview, "No frames", "<p>The run ended before any frame reached this report.</p>"}};
    }
    const Writer writer(log, album);
    return {writer.overview(), writer.summary(), writer.topics(), writer.map(floor), writer.over_time()};
}

std::string footage_name(const DiveLog& log) {
    const std::string_view first = log.first_frame.source.view();
    const std::string_view last = log.latest.frame.source.view();
    return first == last ? std::string(first) : fmt::format("{} to {}", first, last);
}

}  // namespace wrasse::report
