#include "cover/train/report.hpp"

#include "common/jpeg.hpp"
#include "common/replace_file.hpp"
#include "cover/overlay.hpp"
#include "cover/train/legend.hpp"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>
#include <wrasse/page.hpp>

namespace wrasse::survey {
namespace {

constexpr std::string_view cover_style = R"css(
.facts b { font-size: 1.35rem }
figure { margin-bottom: 1.2rem }
figure img { width: 100% }
figcaption { color: var(--soft); font-size: .9rem; overflow-wrap: anywhere }
svg { max-width: 26rem; font-size: 4px; text-anchor: middle; fill: var(--soft) }
svg path { fill: none; stroke: var(--rule); stroke-width: .4 }
circle { fill: var(--sea); opacity: .6 }
table { border-collapse: collapse }
td { text-align: left; overflow-wrap: anywhere }
th { white-space: nowrap }
)css";

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }
std::string points(double share) { return fmt::format("{:.1f} points", 100 * share); }

std::string headline(const Scores& scores) {
    return R"(<div class="facts">)" +
           page::fact(percent(scores.balanced_accuracy()), "balanced accuracy; chance is 50%") +
           page::fact(percent(scores.coral_recall), "of coral found") +
           page::fact(percent(scores.other_recall), "of the rest left alone") +
           page::fact(points(scores.cover_error), "mean error in an image's cover") +
           page::fact(points(scores.guessing_error), "the same for a constant guess") +
           page::fact(points(scores.cover_bias), "bias in cover") +
           "</div><p>Each image was judged by a classifier fitted to the other folds. The saved one is fitted to "
           "all.</p>\n";
}

std::string scatter(std::span<const Trial> trials) {
    std::string html =
        R"svg(<h2>Cover of each image</h2><svg viewBox="-18 -4 126 120" role="img" aria-label="Measured against true cover">
<path d="M0 0H100V100H0ZM0 100L100 0M50 0V100M0 50H100"/><text x="50" y="113">In the mask</text>
<text transform="translate(-14 50) rotate(-90)">Measured</text>)svg";
    for (const int tick : {0, 50, 100}) {
        html += fmt::format(R"(<text x="{0}" y="106">{0}%</text><text x="-7" y="{1}">{0}%</text>)", tick, 101 - tick);
    }
    for (const Trial& trial : trials) {
        html += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="1"><title>{}</title></circle>)",
                            100 * trial.confusion.true_cover(), 100 - 100 * trial.confusion.cover(),
                            page::escape(trial.name));
    }
    return html + "</svg>\n";
}

std::string gallery(std::span<const Trial> trials) {
    std::string html =
        "<h2>Overlays</h2><p>Images spread evenly over the set: the image, its mask, and what was called coral. Coral "
        "is red, and what is ignored is black.</p>\n";
    for (const auto& [name, fold, confusion, picture] : trials) {
        if (picture.empty()) continue;
        html += fmt::format("<figure>{}<figcaption>{}: {} in the mask, {} measured</figcaption></figure>\n",
                            page::embed_jpeg(picture, name), page::escape(name), percent(confusion.true_cover()),
                            percent(confusion.cover()));
    }
    return html;
}

std::string report_page(const Findings& findings) {
    std::string html =
        page::opening("Coral cover", "Fitted to " + page::counted(findings.images, "image"), cover_style);
    for (const std::string& warning : findings.warnings) {
        html += fmt::format("<p class=\"notice\">Warning: {}</p>\n", page::escape(warning));
    }
    if (!findings.trials.empty()) {
        html += headline(Scores{findings.trials}) + scatter(findings.trials) + gallery(findings.trials);
    }
    html += "<h2>Settings</h2><table>";
    for (const auto& [name, value] : findings.settings) {
        html += fmt::format("<tr><th>{}<td>{}", page::escape(name), page::escape(value));
    }
    return html + "</table>\n" + std::string{page::closing};
}

}  // namespace

std::string trial_picture(const cv::Mat& image, const cv::Mat1b& truth, const cv::Mat1b& map) {
    const double scale = 400.0 / std::max(image.cols, image.rows);
    const cv::Size size{std::max(1, cvRound(image.cols * scale)), std::max(1, cvRound(image.rows * scale))};
    cv::Mat small, classes, row;
    cv::resize(image, small, size, 0, 0, cv::INTER_AREA);
    if (small.channels() == 1) cv::cvtColor(small, small, cv::COLOR_GRAY2BGR);
    cv::resize(truth, classes, size, 0, 0, cv::INTER_NEAREST);
    cv::Mat masked = coral_overlay(small, classes == coral);
    masked.setTo(0, classes == ignored);
    const cv::Mat gap(size.height, 4, CV_8UC3, cv::Scalar::all(255));
    cv::hconcat(std::vector<cv::Mat>{small, gap, masked, gap, coral_overlay(small, map)}, row);
    return common::encode_jpeg(row, 80);
}

void write_findings(const std::filesystem::path& folder, const Findings& findings) {
    common::replace_file(folder / "report.html", report_page(findings));
    std::string metrics = fmt::format("{{\n  \"images\": {}", findings.images);
    if (!findings.trials.empty()) {
        const Scores scores{findings.trials};
        for (const auto& [name, value] : {std::pair{"balanced_accuracy", scores.balanced_accuracy()},
                                          {"coral_recall", scores.coral_recall},
                                          {"other_recall", scores.other_recall},
                                          {"cover_error", scores.cover_error},
                                          {"cover_bias", scores.cover_bias},
                                          {"guessing_error", scores.guessing_error}}) {
            if (std::isfinite(value)) metrics += fmt::format(",\n  \"{}\": {:.4f}", name, value);
        }
        std::string table = "image,fold,true_cover,cover\n";
        for (const auto& [name, fold, confusion, picture] : findings.trials) {
            table += fmt::format("{},{},{:.4f},{:.4f}\n", page::csv_text(name), fold, confusion.true_cover(),
                                 confusion.cover());
        }
        common::replace_file(folder / "validation.csv", table);
    }
    common::replace_file(folder / "metrics.json", metrics + "\n}\n");
}

}  // namespace wrasse::survey
