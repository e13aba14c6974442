import {Views, byId, clock, fill, html, nodeOf, topicBar} from "./elements.js";
import {call, decodeJpeg} from "./link.js";

const retryMs = 2000;
const freshSeconds = 5;

class Member {
    picture = html("small", {class: "absent", title: "A missed frame appears when the report next saves the summary"},
        "No picture yet");
    caption = html("figcaption");
    element = html("figure", {}, this.picture, this.caption);
    due = 0;

    constructor(summary, time) {
        this.query = {summary, time};
    }

    show({time, percentages}, pulse) {
        const isFresh = pulse.isOpen && pulse.now.graph_time_s - time / 1e9 < freshSeconds;
        this.element.classList.toggle("fresh", isFresh);
        fill(this.caption, topicBar(percentages, 0.13), clock(time / 1e9), isFresh && html("b", {}, " new"));
    }

    async fetch(run) {
        this.due = performance.now() + retryMs;
        const bytes = await call("thumbnail", {run, ...this.query}).catch(() => []);
        if (bytes.length === 0) return;
        const bitmap = await decodeJpeg(bytes);
        const canvas = html("canvas", {width: bitmap.width, height: bitmap.height});
        canvas.getContext("2d").drawImage(bitmap, 0, 0);
        bitmap.close();
        this.picture.replaceWith(canvas);
        this.due = Infinity;
    }
}

class Summary {
    title = html("p");
    gallery = html("div", {class: "gallery"});
    element = html("div", {}, this.title, this.gallery);

    constructor(output) {
        this.members = new Views(this.gallery, (time) => new Member(output, time));
    }

    show({output, members}, pulse, isAlone) {
        fill(this.title, !isAlone && html("b", {}, nodeOf(output), " "), members.length === 0 && "No members yet.");
        this.members.show(members.map((member) => [member.time, member]), pulse);
    }
}

export class Summaries {
    #views = new Views(byId("summaries"), (output) => new Summary(output));

    show(run, pulse) {
        byId("summary-section").hidden = run.summaries.length === 0;
        this.#views.show(run.summaries.map((summary) => [summary.output, summary]), pulse, run.summaries.length === 1);
    }

    /** The two pictures that have waited longest. */
    async fetch(run) {
        const due = this.#views.all.flatMap((summary) => summary.members.all).filter((m) => m.due < performance.now());
        for (const member of due.sort((a, b) => a.due - b.due).slice(0, 2)) await member.fetch(run);
    }
}
