import {Cameras} from "./cameras.js";
import {byId} from "./elements.js";
import {Graph} from "./graph.js";
import {call, parse, post, repeat} from "./link.js";
import {Parameters} from "./parameters.js";
import {Plots} from "./plots.js";
import {Pulse} from "./pulse.js";
import {Summaries} from "./summaries.js";
import {graphName, showNotices, showVerdict, verdictOn} from "./verdict.js";

/** The second press of a double click must not be the one that stops the run. */
const armingMs = 800;

/** One run's part of the page. */
class Dive {
    pulse = new Pulse();
    cameras = new Cameras();
    summaries = new Summaries();
    plots = new Plots();
    graph = new Graph();

    constructor(id) {
        this.id = id;
        this.parameters = new Parameters(id);
    }

    show(run, frozen) {
        byId("main").hidden = false;
        byId("main").classList.toggle("frozen", frozen);
        byId("cameras").hidden = byId("link").value === "bare";
        this.cameras.show(run, this.pulse, frozen);
        this.summaries.show(run, this.pulse);
        this.plots.show(this.pulse);
        this.graph.show(this.pulse);
        this.parameters.show(run.status, run.open);
        showNotices(run.status);
    }
}

let dive;
let state;
let error;
let heard = performance.now();
let drawn = 0;

function show() {
    drawn = performance.now();
    const verdict = verdictOn({state, error, age: (drawn - heard) / 1000}, dive?.pulse);
    const run = state?.run;
    showVerdict(verdict, run, dive?.pulse);
    // Without a link it stays on offer: a stop is small, and may get through.
    byId("stop").disabled = !run?.open;
    if (!run?.open) byId("confirmation").close();
    if (run) dive.show(run, Boolean(verdict.frozen));
    else byId("main").hidden = true;
}

async function fetchState() {
    const query = {run: dive?.id ?? "", ...(dive?.plots.query ?? {span: byId("span").value, since: 0})};
    try {
        state = parse(await call("state", query));
        error = undefined;
    } catch (caught) {
        error = caught;
        return show();
    }
    heard = performance.now();
    if (state.run) {
        if (state.run.id !== dive?.id) {
            byId("confirmation").close();
            dive = new Dive(state.run.id);
        }
        dive.pulse.add(state.run);
        dive.plots.add(state.run, query);
    }
    show();
}

async function fetchPictures() {
    const link = byId("link").value, shown = dive;
    if (!shown || error || link === "bare") return;
    await shown.cameras.fetch(shown.id, link === "thin");
    await shown.summaries.fetch(shown.id);
}

let arming;
byId("stop").onclick = () => {
    byId("question").textContent = `Stop ${graphName(state.run.status)}?`;
    byId("stop-fault").textContent = "";
    byId("confirm").disabled = true;
    clearTimeout(arming);
    arming = setTimeout(() => { byId("confirm").disabled = false; }, armingMs);
    byId("confirmation").showModal();
};
byId("cancel").onclick = () => byId("confirmation").close();
byId("confirm").onclick = async () => {
    byId("stop-fault").textContent = "Sending…";
    try {
        await post("stop", {run: dive.id});
        byId("confirmation").close();
    } catch (caught) {
        byId("stop-fault").textContent = `The stop is not confirmed: ${caught.message}.`;
    }
};

byId("link").value = localStorage.getItem("link") ?? "fast";
byId("link").onchange = () => localStorage.setItem("link", byId("link").value);
for (const event of ["change", "toggle", "resize"]) addEventListener(event, show, true);
// A request that hangs must not leave old figures looking live.
setInterval(() => !document.hidden && performance.now() - drawn > 900 && show(), 500);

const isFast = () => byId("link").value === "fast";
repeat(fetchState, () => (isFast() && state?.run?.open ? 500 : 1000));
repeat(fetchPictures, () => (isFast() && state?.run?.open ? 200 : 1000));
