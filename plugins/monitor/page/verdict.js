// What the header and the alerts under it say: how the run is, and whether the page can be believed.

import {brief, byId, clock, count, duration, fill, html, nodeOf} from "./elements.js";

/** The monitor asks the run at least every two seconds, and the page asks the monitor at least every second. */
const staleSeconds = 4;

export const graphName = (status) => status.graph.split("/").at(-1).replace(/\.json$/, "");

/** From the last state, the seconds since it came, and any error since. A `frozen` page is out of date. */
export function verdictOn({state, age, error}, pulse) {
    const trouble = (phase, text, frozen) => ({phase, text, frozen, mood: "trouble"});
    const run = state?.run;
    if (error?.status === 401) {
        return trouble("No token", "Open the whole address that wrasse monitor printed, with what follows the #. " +
            "Each start of the monitor makes a new one, unless it has --token-file.", true);
    }
    if (age > staleSeconds) {
        return trouble("No link", `Nothing has come from the monitor for ${duration(age)}, so nothing here is live. ` +
            "The run may still be going. This page keeps trying.", true);
    }
    if (!state) return {phase: "Connecting", mood: "calm"};
    if (!run) return {phase: "Waiting", mood: "calm", text: `Waiting for a run: ${state.waiting}`};

    const {status, graph_time_s} = run.status;
    if (!run.open) {
        const next = `This is its last known state. Waiting for the next run: ${state.waiting}`;
        if (!run.recorded_its_end) {
            return trouble("Died",
                `The run vanished after ${clock(graph_time_s)}, with no record of its end. ${next}`, true);
        }
        const end = `The run ended at ${clock(graph_time_s)}`;
        if (status === "failed") return trouble("Failed", `${end} with a failure. ${next}`, true);
        const phase = status === "finished" ? "Finished" : "Stopped";
        return {phase, mood: "calm", frozen: true, text: `${end}. ${next}`};
    }
    if (run.silent_s > staleSeconds) {
        return trouble("Not answering", `The run has not answered for ${duration(run.silent_s)}, ` +
            "so nothing here is live. It may be suspended or starved.", true);
    }
    if (status === "failed") return trouble("Stopping");
    if (status === "interrupted" || status === "finished") return {phase: "Stopping", mood: "calm"};
    if (pulse.seconds >= staleSeconds && pulse.pace === 0) {
        return trouble("Stalled", "The run answers, but its clock is standing still: a node is waiting or stuck.");
    }
    return {phase: "Running", mood: "running"};
}

/** What a driver or a supervisor has to say, unless all is well. */
function vehicleFaults({output, time_s, health, permit}, pulse) {
    const age = pulse.isOpen && pulse.staleness(output, time_s);
    const actions = ["has stopped the vehicle", "is surfacing the vehicle", "is holding the vehicle still"];
    return [
        health?.leak && "The vehicle has a leak.",
        health && !health.link && `The vehicle takes no commands: ${health.detail}`,
        health?.link && health.pilot && `A pilot or a failsafe has the vehicle: ${health.detail}`,
        actions[permit?.action] && pulse.isOpen && `${nodeOf(output)} ${actions[permit.action]}: ${permit.reason}`,
        age && `${output} has been silent for ${duration(age)}.`,
    ];
}

function showBattery(run) {
    const {battery = -1, voltage = 0} = Object.values(run.vitals).find(({health}) => health)?.health ?? {};
    const figures = [
        battery !== null && battery >= 0 && `${Math.round(100 * battery)}%`,
        voltage > 0 && `${voltage.toFixed(1)} V`,
    ];
    fill(byId("battery"), figures.some(Boolean) && `Battery ${figures.filter(Boolean).join(", ")}`);
}

function faultsOf(run, pulse) {
    const {nodes, recording} = run.status;
    return [
        ...Object.values(run.vitals).flatMap((vitals) => vehicleFaults(vitals, pulse)),
        recording?.failure && `The recording has stopped: ${recording.failure}`,
        ...Object.entries(nodes).map(([path, node]) => (node.failure ? `${path} failed: ${node.failure}` :
            pulse.before && pulse.gain(path, (n) => n.restarts) > 0 && `${path} has just been restarted.`)),
        ...Object.entries(run.problems).map(([output, text]) => `The monitor cannot show ${output}: ${text}`),
    ].filter(Boolean);
}

function showRecording({open, status: {recording}}) {
    const bytes = recording?.bytes ?? 0;
    const size = bytes >= 1e9 ? `${brief(bytes / 1e9)} GB` : `${brief(bytes / 1e6)} MB`;
    const dropped = recording?.dropped > 0 ? `, ${count(recording.dropped)} dropped` : "";
    byId("recording").className = recording?.failure || dropped ? "alert" : "";
    fill(byId("recording"), !recording ? "Not recorded" :
        `${recording.failure ? "Recording failed at" : open ? "Recording" : "Recorded"} ${size}${dropped}`);
}

export function showVerdict({phase, mood, text}, run, pulse) {
    const name = run ? graphName(run.status) : "Wrasse monitor";
    document.title = `${phase} · ${name}`;
    const faults = run ? faultsOf(run, pulse) : [];
    // The alerts scroll out of sight, and the header does not.
    byId("header").className = mood === "running" && faults.length > 0 ? "trouble" : mood;
    fill(byId("title"), name);
    fill(byId("phase"), phase);
    fill(byId("alerts"), text && html("p", {class: mood}, text), faults.map((fault) => html("p", {}, fault)));
    if (!run) return;
    const {status} = run;
    fill(byId("place"), run.folder);
    fill(byId("clock"), html("b", {}, clock(status.graph_time_s)), status.for_s && ` of ${clock(status.for_s)}`,
        status.clock === "stepped" && `, stepped at ${brief(pulse.pace)}×`);
    showBattery(run);
    showRecording(run);
}

export function showNotices({notices, notice_count}) {
    fill(byId("notice-count"), notice_count === 0 ? "None" :
        notice_count > notices.length && `The last ${notices.length} of ${count(notice_count)}`);
    const newest = new Map();
    for (const notice of [...notices].reverse()) {
        const key = `${notice.node} ${notice.text}`;
        newest.set(key, {...(newest.get(key) ?? notice), times: (newest.get(key)?.times ?? 0) + 1});
    }
    fill(byId("notices"), [...newest.values()].map(({time_s, level, node, text, times}) => html("li", {},
        html("small", {}, clock(time_s)), " ",
        ["warning", "error"].includes(level) && html("span", {class: "alert"}, `${level} `),
        node && html("b", {}, `${node} `), text, times > 1 && html("small", {}, ` ${times}×`))));
}
