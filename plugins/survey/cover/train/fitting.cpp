#include "cover/train/fitting.hpp"

#include "common/resnet/matrix.hpp"
#include "common/tool.hpp"
#include "cover/train/legend.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <numeric>

namespace wrasse::survey {
namespace {

constexpr int hidden_units = 32;
constexpr int patches_in_batch = 128;
constexpr int fitting_steps = 3000;
constexpr float first_rate = 0.003F;

/// A layer's weights under Adam (Kingma and Ba, 2015).
class AdamLayer {
public:
    /// Shares `weights`, and gives them random values.
    AdamLayer(cv::Mat1f weights, float decay, cv::RNG& random)
        : weights_{std::move(weights)}, mean_(weights_.size(), 0.0F), square_(weights_.size(), 0.0F), decay_{decay} {
        random.fill(weights_, cv::RNG::NORMAL, 0, 1 / std::sqrt(weights_.rows));
    }

    /// `errors` is the gradient of the loss at this layer's outputs. `step` counts from 1.
    void learn(const cv::Mat1f& inputs, const cv::Mat1f& errors, int step) {
        cv::Mat1f transposed(weights_.rows, inputs.rows, 1.0F);
        cv::transpose(inputs, transposed.rowRange(0, inputs.cols));
        const cv::Mat1f gradient = resnet::matrix_product(transposed, errors);
        const float rate =
            first_rate * (1 - static_cast<float>(step) / fitting_steps) * std::sqrt(1 - std::pow(0.99F, step));
        for (int row = 0; row < weights_.rows; ++row) {
            const float decay = row < inputs.cols ? decay_ : 0;
            for (int unit = 0; unit < weights_.cols; ++unit) {
                float& weight = weights_(row, unit);
                const float slope = gradient(row, unit) + decay * weight;
                const float mean = mean_(row, unit) += 0.1F * (slope - mean_(row, unit));
                const float square = square_(row, unit) += 0.01F * (slope * slope + tiny - square_(row, unit));
                weight -= rate * mean / std::sqrt(square);
                if (std::abs(weight) < tiny) weight = mean_(row, unit) = 0;
            }
        }
    }

private:
    static constexpr float tiny = 1e-15F;  ///< Keeps a unit that decays from becoming denormal, which is slow

    cv::Mat1f weights_, mean_, square_;
    float decay_;
};

void match_cover(Head& head, const cv::Mat1f& standardised, std::span<const float> shares) {
    std::vector<float> logits = head.logits(head.activations(standardised));
    const auto others =
        std::lround(static_cast<double>(shares.size()) - std::reduce(shares.begin(), shares.end(), 0.0));
    // With one class alone, the best threshold lies beyond every patch, and training has put it there.
    if (others <= 0 || others >= std::ssize(logits)) return;
    std::ranges::nth_element(logits, logits.begin() + others);
    head.output(hidden_units) -= logits[others];
}

}  // namespace

Patches Patches::sample(const cv::Mat1f& features, cv::Size grid, const cv::Mat1b& truth, int most, cv::RNG& random) {
    const auto shares = [&](const cv::Mat& pixels) {
        cv::Mat1f means;
        cv::resize(cv::Mat1f{pixels}, means, grid, 0, 0, cv::INTER_AREA);
        return cv::Mat1f{means.reshape(1, grid.area())};
    };
    const cv::Mat1f corals = shares(truth == Truth::coral), labelled = shares(truth != ignored);
    std::vector<int> rows;
    for (int row = 0; row < features.rows; ++row) {
        if (labelled(row) > 0) rows.push_back(row);
    }
    Patches patches;
    for (int left = static_cast<int>(rows.size()); left > 0 && patches.features.rows < most; --left) {
        const int row = std::exchange(rows[random.uniform(0, left)], rows[left - 1]);
        patches.features.push_back(features.row(row));
        patches.coral.push_back(corals(row) / labelled(row));
    }
    return patches;
}

Head fit_head(std::span<const Patches> images, std::uint64_t seed) {
    std::vector<cv::Mat> blocks;
    std::vector<float> shares;
    for (const Patches& image : images) {
        if (!image.coral.empty()) blocks.push_back(image.features);
        shares.insert(shares.end(), image.coral.begin(), image.coral.end());
    }
    if (blocks.empty()) throw common::WrongCall{"outside one fold, every pixel is ignored; label more photos"};
    cv::Mat1f features;
    cv::vconcat(blocks, features);
    Head head{resnet::Standardisation::of(features), cv::Mat1f(features.cols + 1, hidden_units),
              cv::Mat1f(hidden_units + 1, 1)};
    head.standardisation.apply(features);

    // The patches of one image are much alike, so it is images that count as evidence against the prior.
    const float decay = std::min(1 / static_cast<float>(blocks.size()), 0.03F);
    cv::RNG random{seed + 1};  // It takes 0 for another seed
    AdamLayer hidden{head.hidden, decay, random}, output{head.output, decay, random};
    cv::Mat1f batch(patches_in_batch, features.cols), wanted(patches_in_batch, 1);
    for (int step = 1; step <= fitting_steps; ++step) {
        for (int i = 0; i < patches_in_batch; ++i) {
            const int row = random.uniform(0, features.rows);
            std::copy_n(features[row], features.cols, batch[i]);
            wanted(i) = shares[row];
        }
        const cv::Mat1f activations = head.activations(batch);
        cv::Mat1f errors = head.logits(activations);
        cv::Mat1f hidden_errors(activations.size());
        for (int i = 0; i < patches_in_batch; ++i) {
            errors(i) = (1 / (1 + std::exp(-errors(i))) - wanted(i)) / patches_in_batch;
            for (int unit = 0; unit < hidden_units; ++unit) {
                hidden_errors(i, unit) = activations(i, unit) > 0 ? errors(i) * head.output(unit) : 0;
            }
        }
        output.learn(activations, errors, step);
        hidden.learn(batch, hidden_errors, step);
    }
    match_cover(head, features, shares);
    return head;
}

}  // namespace wrasse::survey
