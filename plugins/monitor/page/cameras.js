import {Views, byId, clock, duration, fill, html, nodeOf, svg, topicBar, topicColours} from "./elements.js";
import {call, decodeJpeg, parse} from "./link.js";

/** From class -3 to +3, as in the report. */
const classColours = ["#542788", "#8073ac", "#b2abd2", "#9aa7ad", "#fdb863", "#e08214", "#b35806"];
const topicRgb = topicColours.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));

/** A tie goes to the gentler turn. */
const likeliest = (chances) => [0, -1, 1, -2, 2, -3, 3].reduce((a, b) => (chances[b + 3] > chances[a + 3] ? b : a));

/** A step for each class. `degrees` turns a positive arrow clockwise from the right. */
const arrow = (steps, degrees, colour) => steps !== 0 && svg("path", {
    fill: colour,
    transform: `rotate(${steps > 0 ? degrees : degrees + 180})`,
    d: `M0-2H${14 * Math.abs(steps) - 8}v-3.5l8 5.5-8 5.5v-3.5H0z`,
});

const bar = (share, colour) => html("i", {style: `--c:${colour};--h:${100 * share}%`});
const doubt = (share) =>
    html("div", {}, html("div", {class: "bars"}, bar(share, "#3d505a")), `Doubt ${Math.round(100 * share)}%`);

/** Left turns stand on the left, and so do upward ones. */
function head(chances, positive, neither, negative) {
    const steps = likeliest(chances);
    const bars = chances.map((chance, k) => bar(chance, classColours[k]));
    return html("div", {}, html("div", {class: "bars"}, bars.reverse()),
        steps === 0 ? neither : `${steps > 0 ? positive : negative} ${Math.abs(steps)}`);
}

/** The topic of each pixel: the one with the most weight among the four cells around it, which rounds corners. */
function topicsOfPixels({columns, rows, runs}, width, height) {
    const cells = new Int16Array(columns * rows);
    for (let i = 0, at = 0; i < runs.length; at += runs[i + 1], i += 2) cells.fill(runs[i], at, at + runs[i + 1]);
    const pixels = new Int16Array(width * height);
    for (let y = 0; y < height; ++y) {
        const row = Math.max((y + 0.5) * rows / height - 0.5, 0), v = row % 1;
        const upper = Math.floor(row) * columns, lower = Math.min(Math.floor(row) + 1, rows - 1) * columns;
        for (let x = 0; x < width; ++x) {
            const column = Math.max((x + 0.5) * columns / width - 0.5, 0), u = column % 1;
            const left = Math.floor(column), right = Math.min(left + 1, columns - 1);
            const a = cells[upper + left], b = cells[upper + right], c = cells[lower + left], d = cells[lower + right];
            pixels[y * width + x] = a;
            if (a === b && a === c && a === d) continue;
            const weight = (k) =>
                (1 - v) * ((1 - u) * (k === a) + u * (k === b)) + v * ((1 - u) * (k === c) + u * (k === d));
            pixels[y * width + x] = [a, b, c, d].reduce((best, k) => (weight(k) > weight(best) ? k : best));
        }
    }
    return pixels;
}

/** Over grey, since the sea's own colours would be taken for topics. */
function tint(canvas, regions) {
    const {width, height} = canvas;
    const context = canvas.getContext("2d");
    const image = context.getImageData(0, 0, width, height), {data} = image;
    const topics = topicsOfPixels(regions, width, height);
    for (let i = 0; i < topics.length; ++i) {
        const topic = topics[i], rgb = topicRgb[topic % topicRgb.length];
        const grey = 0.3 * data[4 * i] + 0.59 * data[4 * i + 1] + 0.11 * data[4 * i + 2];
        const isBorder = topics[i - 1] !== topic || topics[i + 1] !== topic ||
            topics[i - width] !== topic || topics[i + width] !== topic;
        for (let c = 0; c < 3; ++c) data[4 * i + c] = !rgb ? grey : isBorder ? rgb[c] : 0.8 * grey + 0.5 * rgb[c] - 25;
    }
    context.putImageData(image, 0, 0);
}

class Screen {
    canvas = html("canvas", {width: 320, height: 240, role: "img"});
    arrows = svg("svg", {viewBox: "-50 -50 100 100", stroke: "#14262e", "stroke-width": 0.8});
    badge = html("div", {hidden: ""});
    caption = html("figcaption");
    element = html("figure", {}, html("div", {class: "screen"}, this.canvas, this.arrows, this.badge), this.caption);

    draw(bitmap, title, note, ...more) {
        // At its own size, a small image would be lost among its topics' borders.
        const zoom = Math.ceil(320 / Math.max(bitmap.width, bitmap.height));
        const width = zoom * bitmap.width, height = zoom * bitmap.height;
        Object.assign(this.canvas, {width, height, ariaLabel: title});
        this.canvas.getContext("2d", {willReadFrequently: true}).drawImage(bitmap, 0, 0, width, height);
        this.label(title, note, ...more);
    }

    label(title, note, ...more) {
        fill(this.caption, html("div", {class: "caption"}, html("b", {}, title), html("small", {}, note)), ...more);
    }

    mark(text, isCalm) {
        Object.assign(this.badge, {textContent: text, hidden: !text, className: isCalm ? "badge calm" : "badge"});
        this.element.classList.toggle("stale", Boolean(text) && !isCalm);
    }
}

class Camera {
    plain = new Screen();
    tinted = new Screen();
    element = html("div", {class: "camera"}, this.plain.element, this.tinted.element);
    choice = html("input", {type: "checkbox"});

    constructor(output) {
        this.output = output;
        this.name = output.endsWith(".image") ? nodeOf(output) : output;
        this.chooser = html("label", {}, this.choice, " ", this.name);
        this.plain.label(this.name, "");
    }

    show(camera, pulse, frozen) {
        if (!this.camera) this.choice.checked = !camera.upstream;
        this.camera = camera;
        this.element.hidden = !this.choice.checked;
        this.tinted.element.hidden = !camera.topics;
        this.view = {pulse, frozen};
        this.#mark();
    }

    #mark() {
        const {pulse, frozen} = this.view;
        const age = this.slide && pulse.staleness(this.output, this.slide.time_s);
        const [text, isCalm] = this.fault ? [this.fault] :
            !this.slide ? [pulse.isOpen ? "No image yet" : "No image was seen", true] :
            !pulse.isOpen ? ["The last image seen", true] :
            frozen ? ["Not live"] :
            age ? [`${duration(age)} old`] : [""];
        this.plain.mark(text, isCalm);
        this.tinted.mark(text || (this.slide.topics ? "" : "No topics for this frame"), isCalm);
    }

    async fetch(run, isSmall) {
        const query = {run, camera: this.output, shown: this.slide?.serial ?? "", ...(isSmall && {small: ""})};
        try {
            const bytes = await call("picture", query);
            if (bytes.length === 0) return;
            const split = bytes.indexOf(10);
            const bitmap = await decodeJpeg(bytes.subarray(split + 1));
            this.slide = parse(bytes.subarray(0, split));
            this.fault = undefined;
            this.#draw(bitmap);
            this.#mark();
            bitmap.close();
        } catch (error) {
            if (error.status === 500) this.fault = error.message;  // The header tells of any other.
        }
    }

    #draw(bitmap) {
        const {time_s, width, height, topics, steering} = this.slide;
        this.plain.draw(bitmap, this.name, `${width}×${height} at ${clock(time_s)}`,
            steering ? html("div", {class: "heads"},
                head(steering.yaw, "Left", "Straight", "Right"), head(steering.pitch, "Up", "Level", "Down"),
                doubt(steering.uncertainty)) :
            this.camera.steering && html("span", {class: "alert"}, "No steering for this frame"));
        fill(this.plain.arrows, steering ? [
            arrow(likeliest(steering.yaw), 180, "#ffd23c"),
            arrow(likeliest(steering.pitch), 270, "#ff6b57"),
            svg("circle", {r: 2.8, fill: "#fff"}),
        ] : []);
        if (!this.camera.topics) return;
        this.tinted.draw(bitmap, "Topics", `of ${this.name}`, topics && topicBar(topics.shares, 0.06));
        if (topics) tint(this.tinted.canvas, topics);
    }
}

export class Cameras {
    #views = new Views(byId("cameras"), (output) => new Camera(output));
    #choosers = new Views(byId("camera-choices"), (output) => ({element: this.#views.get(output).chooser, show() {}}));

    show(run, pulse, frozen) {
        const entries = run.cameras.map((camera) => [camera.output, camera]);
        byId("cameras-section").hidden = entries.length === 0;
        this.#views.show(entries, pulse, frozen);
        this.#choosers.show(entries.length > 1 ? entries : []);
    }

    /** One picture at a time, so that the link never holds more. */
    async fetch(run, isSmall) {
        for (const camera of this.#views.all) if (camera.choice.checked) await camera.fetch(run, isSmall);
    }
}
