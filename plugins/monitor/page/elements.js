// Strings enter the page only through here or textContent, so that a name or a notice is never read as markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.flat().filter((child) => child || child === 0));
    return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
    filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves equal content alone, so that a selection lasts and a screen reader does not repeat itself. */
export function fill(parent, ...children) {
    const next = filled(parent.cloneNode(false), {}, children);
    if (!next.isEqualNode(parent)) parent.replaceChildren(...next.childNodes);
}

/** The views of a changing list. Each is made once, by `make(key)`, and keeps its `element` in `parent`. */
export class Views {
    #views = new Map();

    constructor(parent, make) {
        this.parent = parent;
        this.make = make;
        parent.replaceChildren();
    }

    /** `entries` are [key, item]; each view's show() gets its item and the rest. */
    show(entries, ...rest) {
        this.#views = new Map(entries.map(([key]) => [key, this.#views.get(key) ?? this.make(key)]));
        const elements = this.all.map((view) => view.element);
        const children = this.parent.children;
        if (elements.length !== children.length || elements.some((element, i) => element !== children[i])) {
            this.parent.replaceChildren(...elements);
        }
        for (const [key, item] of entries) this.get(key).show(item, ...rest);
    }

    get(key) { return this.#views.get(key); }
    get all() { return [...this.#views.values()]; }
}

export const nodeOf = (output) => output.slice(0, output.lastIndexOf("."));
export const count = (number) => number.toLocaleString("en-GB");
export const fixed = (number, digits) => (Number(number.toFixed(digits)) + 0).toFixed(digits).replace("-", "−");
export const brief = (number) => number.toFixed(number >= 100 || number === 0 ? 0 : number >= 1 ? 1 : 2);

export function clock(seconds) {
    const whole = Math.floor(seconds);
    const two = (number) => String(number % 60).padStart(2, "0");
    const minutes = Math.floor(whole / 60);
    return whole < 3600 ? `${minutes}:${two(whole)}` : `${Math.floor(whole / 3600)}:${two(minutes)}:${two(whole)}`;
}

export const duration = (seconds) => (seconds < 100 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);

/** The report's: Okabe and Ito's set for colour-blind readers, with an indigo in place of its black. */
export const topicColours = ["#d55e00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#4b3fb5", "#e69f00", "#0072b2"];

/** One bar, divided among the topics, which are numbered as in the report. `least` is the share that fits a number. */
export function topicBar(shares, least) {
    const total = shares.reduce((sum, share) => sum + share, 0) || 1;
    return html("div", {class: "shares"}, shares.map((share, topic) => {
        const colour = topic % topicColours.length;
        const ink = [0, 2, 5, 7].includes(colour) ? "#fff" : "#14262e";
        return html("span", {
            style: `flex-grow:${Math.round(1000 * share / total)};background:${topicColours[colour]};color:${ink}`,
            title: `Topic ${topic}: ${Math.round(100 * share / total)}%`,
        }, share / total >= least && String(topic));
    }));
}
