// Rates over the last few seconds, from the run's running totals.

import {nodeOf} from "./elements.js";

const windowSeconds = 5;

export class Pulse {
    #statuses = [];

    /** Once the run has gone, the rates are those of the whole of it. */
    add(run) {
        const {status} = run;
        this.isOpen = run.open;
        this.now = status;
        if (status.wall_time_s !== this.#statuses.at(-1)?.wall_time_s) this.#statuses.push(status);
        while (status.wall_time_s - this.#statuses[1]?.wall_time_s >= windowSeconds) this.#statuses.shift();
        this.before = run.open && this.#statuses.length > 1 ? this.#statuses[0] : undefined;
        this.seconds = Math.max(status.wall_time_s - (this.before?.wall_time_s ?? 0), 1e-9);
    }

    /** By how much a node's total has grown. A swap or a restart may set it back. */
    gain(path, total) {
        const now = total(this.now.nodes[path]) ?? 0;
        const before = (this.before?.nodes[path] && total(this.before.nodes[path])) ?? 0;
        return now >= before ? now - before : now;
    }

    rate(path, total) { return this.gain(path, total) / this.seconds; }

    /** Seconds of graph time in one of the wall's. */
    get pace() { return (this.now.graph_time_s - (this.before?.graph_time_s ?? 0)) / this.seconds; }

    /** The longest silence, in graph time, that is usual for an output. */
    patience(output) {
        const node = this.now.nodes[nodeOf(output)];
        const sent = node?.out[output.slice(output.lastIndexOf(".") + 1)]?.sent ?? 0;
        return Math.max(3 * Math.max(this.pace, 1), sent >= 5 ? 3 * this.now.graph_time_s / sent : 0);
    }

    /** The age of an output's newest message if that is older than usual, and otherwise 0. */
    staleness(output, time) {
        const age = this.now.graph_time_s - time;
        return age > this.patience(output) ? age : 0;
    }
}
