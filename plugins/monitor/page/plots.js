import {Views, byId, clock, duration, fill, fixed, html, nodeOf, svg} from "./elements.js";

const bucketsASpan = 300;
const lineColours = ["#0b5f8a", "#b8480a", "#00795a", "#7a3fa0"];

/** `least` is the least height of the scale, so that a steady quantity looks steady. */
const angle = {digits: 0, unit: "°", least: 20, isAngle: true};
const kinds = {
    surprise: {title: "Surprise", note: "0 familiar, 1 new", digits: 2, unit: "", least: 1, floor: 0, guide: 1},
    speed: {title: "Speed", note: "of cruising", digits: 2, unit: "", least: 1, floor: 0},
    depth: {title: "Depth", note: "", digits: 2, unit: " m", least: 1, isDownward: true},
    range: {title: "Range", note: "", digits: 2, unit: " m", least: 2, floor: 0},
    heading: {...angle, title: "Heading", note: "left is +"},
    pitch: {...angle, title: "Pitch", note: "nose down is +", isDownward: true},
    roll: {...angle, title: "Roll", note: "right side down is +"},
};

const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);

function roundStep(least, isAngle) {
    const power = 10 ** Math.floor(Math.log10(least));
    const steps = isAngle ? [5, 10, 15, 30, 45, 90, 180] : [1, 2, 5, 10].map((each) => each * power);
    return steps.find((step) => step >= least * 0.999) ?? 360 * Math.ceil(least / 360);
}

/** Each point as [time, lowest, mean, highest]. An angle runs on past a half turn, and ends near `anchor`. */
function pointsOf(line, kind, anchor) {
    return [...line.kept.values()].reverse().map(([index, ...values]) => {
        const turns = kind.isAngle ? 360 * Math.round((anchor - values[1]) / 360) : 0;
        anchor = values[1] + turns;
        return [Math.min((index + 0.5) * line.bucket_s, line.time_s), ...values.map((value) => value + turns)];
    }).reverse();
}

function scaleOf(points, kind) {
    let low = points.reduce((least, point) => Math.min(least, point[1]), kind.floor ?? Infinity);
    let high = points.reduce((most, point) => Math.max(most, point[3]), -Infinity);
    if (!(low <= high)) low = high = kind.floor ?? 0;
    const lack = Math.max(kind.least - (high - low), 0);
    if (kind.floor === undefined) low -= lack / 2;
    high += kind.floor === undefined ? lack / 2 : lack;
    const step = roundStep((high - low) / 4, kind.isAngle);
    return [step * Math.floor(low / step + 1e-9), step * Math.ceil(high / step - 1e-9)];
}

/** Split wherever the output fell silent, so that no line stands for data that never came. */
function stretches(points, patience) {
    const all = [];
    points.forEach((point, i) => {
        if (i === 0 || point[0] - points[i - 1][0] > patience) all.push([]);
        all.at(-1).push(point);
    });
    return all;
}

class Plot {
    readings = html("span", {class: "readings"});
    axes = html("div", {class: "axes"});

    constructor(name) {
        this.kind = kinds[name];
        this.element = html("figure", {class: "plot", id: `plot-${name}`},
            html("figcaption", {}, html("b", {}, this.kind.title), html("small", {}, this.kind.note), this.readings),
            this.axes);
    }

    show(lines, pulse, from, to) {
        const {kind} = this;
        const measured = lines.filter((line) => !line.target);
        const colour = (line) => (line.target ? "#14262e" : lineColours[measured.indexOf(line) % lineColours.length]);
        fill(this.readings, lines.map((line) => this.#reading(line, pulse, colour(line), measured.length > 1)));

        const anchor = lines[0].value ?? 0;
        const points = lines.map((line) =>
            pointsOf(line, kind, anchor).filter(([time]) => time >= from - line.bucket_s));
        const [low, high] = scaleOf(points.flat(), kind);
        const [top, bottom] = kind.isDownward ? [low, high] : [high, low];
        const x = (time) => (100 * (time - from) / (to - from)).toFixed(2);
        const y = (value) => (3 + 94 * (value - top) / (bottom - top)).toFixed(1);
        const trace = (stretch, k) => stretch.map((point) => `${x(point[0])} ${y(point[k])}`).join("L");

        const paths = lines.flatMap((line, i) => {
            const parts = stretches(points[i], Math.max(pulse.patience(line.output), 2 * line.bucket_s));
            const d = parts.map((part) => `M${trace(part, 2)}h0`).join("");
            const stroke = colour(line);
            if (line.target) return svg("path", {d, stroke, "stroke-width": 1.3, "stroke-dasharray": "4 5"});
            const band = parts.map((part) => `M${trace(part, 1)}L${trace([...part].reverse(), 3)}z`).join("");
            return [svg("path", {d: band, fill: stroke, opacity: 0.25}), svg("path", {d, stroke, "stroke-width": 2.2})];
        });
        const step = [15, 120, 1800].find((each) => (to - from) / each <= 5.01);
        const ticks = [0, 1, 2, 3, 4].map((i) => step * (Math.floor(from / step) + 1 + i)).filter((time) => time < to);
        const {guide = 0} = kind;
        const grid = ticks.map((time) => `M${x(time)} 0V100`).join("") +
            (low < guide && high > guide ? `M0 ${y(guide)}H100` : "");
        const label = (value) => String(+(kind.isAngle ? wrapped(value) : value).toFixed(2)).replace("-", "−");
        this.axes.replaceChildren(
            svg("svg", {viewBox: "0 0 100 100", preserveAspectRatio: "none"},
                svg("path", {d: grid, stroke: "#c3d0d6"}), paths),
            html("small", {class: "y", style: "top:0"}, label(top)),
            html("small", {class: "y", style: "bottom:0"}, label(bottom)),
            ...ticks.filter((time) => x(time) < 96)
                .map((time) => html("small", {class: "x", style: `left:${x(time)}%`}, clock(time))));
    }

    #reading(line, pulse, colour, isNamed) {
        const {digits, unit, isAngle} = this.kind;
        const age = pulse.staleness(line.output, line.time_s);
        if (line.target && age) return undefined;  // A target holds either depth or pitch.
        const value = line.value === null ? "no value" :
            fixed(isAngle ? wrapped(line.value) : line.value, digits) + unit;
        return html("span", {class: line.target ? "target" : age ? "stale" : "", title: line.output},
            (line.target || isNamed) && html("small", {}, line.target ? "target " : `${nodeOf(line.output)} `),
            html("b", {style: `color:${colour}`}, value),
            age > 0 && html("small", {class: "alert"}, ` ${duration(age)} old`));
    }
}

export class Plots {
    #views = new Views(byId("plots"), (name) => new Plot(name));
    #lines = new Map();
    #span = "0";
    #revision = 0;

    /** Asks only for the buckets that have changed. */
    get query() {
        const span = byId("span").value;
        return {span, since: span === this.#span ? this.#revision : 0};
    }

    /** `query` is the one that this state answered. */
    add(run, query) {
        if (query.since === 0) this.#lines.clear();
        this.#span = query.span;
        this.#revision = run.revision;
        for (const line of run.lines) {
            const key = `${line.plot} ${line.output}`;
            const kept = this.#lines.get(key)?.kept ?? new Map();
            for (const bucket of line.buckets) kept.set(bucket[0], bucket);
            for (const index of kept.keys()) if (kept.size > bucketsASpan + 1) kept.delete(index);
            this.#lines.set(key, {...line, kept});
        }
    }

    show(pulse) {
        const lines = [...this.#lines.values()].sort((a, b) => a.target - b.target);
        byId("plots-section").hidden = lines.length === 0;
        if (lines.length === 0) return;
        const length = lines[0].bucket_s * bucketsASpan;
        const to = Math.max(length, pulse.now.graph_time_s, ...lines.map((line) => line.time_s));
        const plots = Object.keys(kinds).map((name) => [name, lines.filter((line) => line.plot === name)])
            .filter(([, own]) => own.length > 0);
        byId("plots").style.setProperty("--plot-height", plots.length > 3 ? "4.2rem" : "8.5rem");
        this.#views.show(plots, pulse, to - length, to);
    }
}
