#include "graph_drawing.hpp"

#include "markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace wrasse::report {
namespace {

std::string milliseconds(double ms) {
    return ms > 0 && ms < 0.005 ? "&lt;0.01" : fmt::format("{:.{}f}", ms, ms < 1 ? 2 : 1);
}

/// The nodes in a column, which suits a phone. A node's messages to any but the next run along a lane on the left.
class Drawing {
public:
    explicit Drawing(const std::vector<GraphNode>& nodes) : nodes_(nodes), receivers_(nodes.size()) {
        std::map<std::string, int> rows;
        for (const GraphNode& node : nodes) rows.emplace(node.path, static_cast<int>(rows.size()));
        for (const GraphNode& node : nodes) {
            for (const std::string& sender : node.senders) {
                if (rows.contains(sender)) receivers_[rows[sender]].insert(rows[node.path]);
            }
        }
    }

    std::string svg() {
        const double slowest = std::ranges::max(nodes_, {}, &GraphNode::mean_ms).mean_ms;
        std::string boxes;
        std::string wires;
        for (int row = static_cast<int>(nodes_.size()) - 1; row >= 0; --row) {
            boxes.insert(0, box(row, slowest));
            wires += wires_from(row);
        }
        const int margin = lane_x(static_cast<int>(lanes_.size()));
        return fmt::format(
            R"(<svg role="img" aria-label="The graph of nodes" viewBox="{} -1 {} {}"><marker id="arrow" refX="7" )"
            R"(refY="3.5" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto">)"
            R"svg(<path fill="#52656e" d="M0 0L7 3.5 0 7"/></marker><g fill="none" stroke="#52656e" stroke-width="1.3" )svg"
            R"svg(marker-end="url(#arrow)">{}</g>{}</svg>)svg",
            margin, width + 1 - margin, nodes_.size() * pitch - (pitch - height) + 2, wires, boxes);
    }

private:
    static constexpr int width = 320;
    static constexpr int height = 50;
    static constexpr int pitch = 70;

    static int lane_x(int lane) { return -18 - 11 * lane; }

    std::string box(int row, double slowest) const {
        const GraphNode& node = nodes_[row];
        const std::string drops = node.dropped == 0
                                      ? R"(fill="#52656e">no drops)"
                                      : fmt::format(R"(class="alert">{} dropped)", count_text(node.dropped));
        return fmt::format(
            R"svg(<g transform="translate(0 {0})"><rect width="{1}" height="{2}" rx="6" fill="#f2f6f7" stroke="#d5dfe3"/>)svg"
            R"(<svg width="225" height="{2}"><text x="10" y="19" font-weight="700">{3}</text>)"
            R"(<text x="10" y="35" fill="#52656e">{4}</text></svg><g text-anchor="end">)"
            R"(<text x="{5}" y="19">{6} ms</text><text x="{5}" y="35" {7}</text></g>)"
            R"(<rect x="10" y="41" width="{8:.1f}" height="4" rx="2" fill="#0b5f8a"/></g>)",
            row * pitch, width, height, escape(node.path), escape(node.type), width - 10, milliseconds(node.mean_ms),
            drops, slowest > 0 ? (width - 20) * node.mean_ms / slowest : 0);
    }

    std::string wires_from(int row) {
        std::set<int> others = receivers_[row];
        std::string svg;
        if (others.erase(row + 1) > 0)
            svg = fmt::format(R"(<path d="M{} {}v{}"/>)", width / 2, row * pitch + height, pitch - height);
        if (others.empty()) return svg;

        const int x = lane_x(claim_lane(std::min(row, *others.begin()), std::max(row, *others.rbegin())));
        for (const int other : others) {
            const int from = row * pitch + height - 8;
            const int to = other * pitch + 8 + 7 * (arrivals_[other]++ % 5);
            const int bend = to > from ? 6 : -6;
            svg += fmt::format(R"(<path d="M0 {}H{}q-6 0-6 {}V{}q0 {} 6 {}H0"/>)", from, x + 6, bend, to - bend, bend,
                               bend);
        }
        return svg;
    }

    /// The innermost lane that is free beside these rows.
    int claim_lane(int top, int bottom) {
        auto lane = std::ranges::find_if(lanes_, [&](int highest_used) { return highest_used > bottom; });
        if (lane == lanes_.end()) lane = lanes_.emplace(lane);
        *lane = top;
        return static_cast<int>(lane - lanes_.begin());
    }

    const std::vector<GraphNode>& nodes_;
    std::vector<std::set<int>> receivers_;
    std::vector<int> lanes_;
    std::map<int, int> arrivals_;
};

std::string table(const std::vector<GraphNode>& nodes) {
    std::string html = "<table><tr><th>Node<th>Calls<th>Mean (ms)<th>99% within<th>Longest<th>Idle work (s)<th>Dropped";
    for (const GraphNode& node : nodes) {
        html += fmt::format("\n<tr><td>{}<td>{}<td>{}<td>{}<td>{}<td>{:.2f}<td{}>{}", escape(node.path),
                            count_text(node.calls), milliseconds(node.mean_ms), milliseconds(node.p99_ms),
                            milliseconds(node.max_ms), node.idle_s, node.dropped > 0 ? R"( class="alert")" : "",
                            count_text(node.dropped));
    }
    return html + "</table>";
}

}  // namespace

std::string draw_graph(const std::vector<GraphNode>& nodes) {
    return fmt::format(R"(<div class="graph">{}{}</div>)", Drawing(nodes).svg(), table(nodes));
}

}  // namespace wrasse::report
