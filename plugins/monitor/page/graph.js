// The nodes in a column, as in the report. A node's messages to any but the next run along a lane on the left.

import {Views, brief, byId, count, fill, html, nodeOf, svg} from "./elements.js";

const totalDropped = (node) => Object.values(node.in).reduce((sum, input) => sum + input.dropped, 0);
const busyMs = (node) => node.latency_ms.mean * node.calls;
const milliseconds = (ms) => (ms > 0 && ms < 0.005 ? "<0.01" : brief(ms));
const fact = (name, text, isAlert) =>
    html("div", isAlert ? {class: "alert"} : {}, html("span", {}, name), html("span", {}, text));

/** What has gone wrong with a node, in a few words each. */
function troubles(node) {
    return [
        node.failure && "failed",
        node.restarts > 0 && `restarted ${count(node.restarts)}×`,
        node.skipped > 0 && `skipped ${count(node.skipped)}`,
    ].filter(Boolean);
}

class Node {
    cells = [html("span"), html("span"), html("span"), html("span")];
    row = html("summary", {}, this.cells);
    inside = html("div", {class: "inside"});
    element = html("details", {class: "node"}, this.row, this.inside);

    constructor(path) {
        this.path = path;
    }

    show(node, pulse) {
        const {path} = this;
        const calls = pulse.gain(path, (n) => n.calls);
        const dropRate = pulse.rate(path, totalDropped);
        const wrong = troubles(node);
        this.element.classList.toggle("trouble", wrong.length > 0);
        this.element.style.setProperty("--busy", `${pulse.rate(path, busyMs) / 10}%`);
        fill(this.cells[0], html("b", {}, path.match(/[^/]+\/?/g).flatMap((part) => [part, html("wbr")])),
            html("small", {}, node.type), wrong.length > 0 && html("span", {class: "alert"}, wrong.join(", ")));
        fill(this.cells[1], brief(calls / pulse.seconds));
        fill(this.cells[2], calls > 0 ? milliseconds(pulse.gain(path, busyMs) / calls) : "–");
        fill(this.cells[3], html("span", dropRate > 0 ? {class: "alert"} : {}, count(totalDropped(node))));
        if (this.element.open) fill(this.inside, this.#facts(node, pulse));
    }

    #facts(node, pulse) {
        const rate = (total) => `${brief(pulse.rate(this.path, total))}/s`;
        const {p50, p99, max} = node.latency_ms;
        return [
            node.failure && fact("Failure", node.failure, true),
            fact(node.type, [node.role, node.isolate && "isolated"].filter(Boolean).join(", ")),
            fact("All calls",
                `median ${milliseconds(p50)} ms, 99% within ${milliseconds(p99)}, longest ${milliseconds(max)}`),
            ...Object.entries(node.in).map(([name, input]) => fact(`${name} ← ${input.from}`,
                `${rate((n) => n.in[name]?.received)} of ${count(input.received)}, ${count(input.dropped)} dropped` +
                    (input.stale > 0 ? `, stale ${count(input.stale)}×` : ""),
                pulse.gain(this.path, (n) => n.in[name]?.dropped) > 0)),
            ...Object.entries(node.out).map(([name, output]) =>
                fact(`${name} →`, `${rate((n) => n.out[name]?.sent)} of ${count(output.sent)}, ${output.type}`)),
            ...Object.entries(node.metrics ?? {}).map(([name, value]) =>
                fact(name, value === null ? "no value" : count(value))),
        ];
    }
}

/** For each sender's row, its receivers' rows, with how their edges are doing. */
function wiresOf(pulse) {
    const paths = Object.keys(pulse.now.nodes);
    const wires = paths.map(() => new Map());
    paths.forEach((path, row) => {
        for (const [name, input] of Object.entries(pulse.now.nodes[path].in)) {
            const receivers = wires[paths.indexOf(nodeOf(input.from))];
            const wire = receivers.get(row) ?? {silent: true, dropping: false};
            wire.silent &&= pulse.gain(path, (n) => n.in[name]?.received) === 0;
            wire.dropping ||= pulse.gain(path, (n) => n.in[name]?.dropped) > 0;
            receivers.set(row, wire);
        }
    });
    return wires;
}

/** The lane of each row that needs one. Short wires come first, and get the inner lanes. */
function lanesOf(wires) {
    const reaches = wires.flatMap((receivers, row) => {
        const others = [...receivers.keys()].filter((other) => other !== row + 1);
        return others.length > 0 ? [{row, top: Math.min(row, ...others), bottom: Math.max(row, ...others)}] : [];
    }).sort((a, b) => (a.bottom - a.top) - (b.bottom - b.top));
    for (const reach of reaches) {
        const taken = reaches.filter((other) => other.top <= reach.bottom && reach.top <= other.bottom)
            .map((other) => other.lane);
        for (reach.lane = 0; taken.includes(reach.lane);) ++reach.lane;
    }
    return new Map(reaches.map(({row, lane}) => [row, lane]));
}

export class Graph {
    #views = new Views(byId("nodes"), (path) => new Node(path));

    show(pulse) {
        byId("graph-period").textContent =
            `Over ${pulse.before ? "the last few seconds" : "the whole run"}. Open a node for its edges and metrics`;
        this.#views.show(Object.entries(pulse.now.nodes), pulse);
        this.#drawWires(wiresOf(pulse));
    }

    #drawWires(wires) {
        const drawing = byId("wires"), nodes = this.#views.all;
        const lanes = lanesOf(wires);
        const laneCount = Math.max(-1, ...lanes.values()) + 1;
        const pitch = Math.min(13, 0.17 * drawing.parentElement.clientWidth / laneCount);
        const edge = laneCount > 0 ? 10 + pitch * laneCount : 0;
        drawing.setAttribute("width", edge);

        const origin = drawing.getBoundingClientRect().top;
        const boxes = nodes.map(({element, row}) => {
            const {top, bottom} = element.getBoundingClientRect();
            return {top: top - origin, bottom: bottom - origin, height: row.offsetHeight, arrivals: 0};
        });
        const paths = wires.flatMap((receivers, row) => [...receivers].map(([other, {silent, dropping}]) => {
            const isChosen = nodes[row].element.open || nodes[other].element.open;
            const mood = dropping ? "dropping" : isChosen ? "chosen" : silent ? "silent" : "";
            if (other === row + 1) {
                const d = `M${edge + 24} ${boxes[row].bottom}V${boxes[other].top}m-3.5-5l3.5 5 3.5-5`;
                return svg("path", {class: mood, d});
            }
            const x = edge - 8 - pitch * (lanes.get(row) + 1);
            const from = boxes[row].top + boxes[row].height - 4;
            const to = boxes[other].top + 5 + 7 * (boxes[other].arrivals++ % 4);
            const bend = to > from ? 5 : -5;
            return svg("path", {
                class: mood,
                d: `M${edge} ${from}H${x + 5}q-5 0-5 ${bend}V${to - bend}q0 ${bend} 5 ${bend}H${edge}m-5-3l5 3-5 3`,
            });
        }));
        const isPlain = (path) => ["", "silent"].includes(path.getAttribute("class"));
        fill(drawing, paths.filter(isPlain), paths.filter((path) => !isPlain(path)));
    }
}
