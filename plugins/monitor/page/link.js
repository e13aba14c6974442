// Calls to the monitor. The token comes from the address's fragment, and no cookie holds it, so no other page's
// request can carry it.

const patienceMs = 12000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves to the answer's bytes, which may be none. A refusal's error has its `status`. */
export async function call(path, query, options = {}) {
    const headers = {Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}`};
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), patienceMs);
    let response, bytes;
    try {
        response = await fetch(`${path}?${new URLSearchParams(query)}`, {...options, headers, signal: abort.signal});
        bytes = new Uint8Array(await response.arrayBuffer());
    } catch {
        throw new Error("the monitor did not answer");
    } finally {
        clearTimeout(timer);
    }
    if (!response.ok) throw Object.assign(new Error(new TextDecoder().decode(bytes)), {status: response.status});
    return bytes;
}

export const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
export const post = async (path, query, body = "") => parse(await call(path, query, {method: "POST", body}));
export const decodeJpeg = (bytes) => createImageBitmap(new Blob([bytes], {type: "image/jpeg"}));

/**
 * Repeats `step` while the page is visible, at most once in `intervalMs()`. It rests for at least as long as a step
 * took, so that a thin link is never kept full, and a command can get through.
 */
export async function repeat(step, intervalMs) {
    for (;;) {
        const began = performance.now();
        if (!document.hidden) await step().catch(reportError);
        const took = performance.now() - began;
        await sleep(Math.max(intervalMs() - took, Math.min(took, 3000)));
    }
}
