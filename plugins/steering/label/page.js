// The server holds the work. This shows its state, and sends one answer at a time.

const sharpest = 3;
const element = (id) => document.getElementById(id);

let state = null;

/** Whether the current frame is on the screen. Only then can it be labelled. */
const shown = () => document.body.classList.contains("shown");
/** Whether a call is under way. Keys then do nothing, since their frame is not yet there to see. */
const busy = () => document.body.classList.contains("busy");

async function call(path, method = "GET", parameters = {}) {
    const query = new URLSearchParams({step: state?.step, ...parameters});
    const response = await fetch(`${path}?${query}`, {method}).catch(() => {
        throw new Error("wrasse label is not running. Start it again, and open the address that it prints");
    });
    if (!response.ok) throw Object.assign(new Error(await response.text()), {stale: response.status === 409});
    return response;
}

/** `degrees` turns a positive arrow clockwise from the right. */
function drawAxis(axis, degrees, [negative, zero, positive]) {
    const steps = state.frame[axis];
    const arrow = element(`${axis}-arrow`);
    arrow.setAttribute("d", steps === 0 ? "" : `M0-1H${14 * Math.abs(steps) - 6}v-2.2l6 3.2-6 3.2V1H0z`);
    arrow.setAttribute("transform", `rotate(${steps > 0 ? degrees : degrees + 180})`);
    element(`${axis}-text`).textContent = steps === 0 ? zero : `${steps > 0 ? positive : negative} ${Math.abs(steps)}`;
}

function drawTurn() {
    drawAxis("yaw", 180, ["Right", "Straight on", "Left"]);
    drawAxis("pitch", 270, ["Nose down", "Level", "Nose up"]);
}

async function showFrame() {
    const picture = element("picture");
    try {
        const jpeg = await (await call("frame")).blob();
        URL.revokeObjectURL(picture.src);
        await new Promise((resolve, reject) => {
            picture.onload = resolve;
            picture.onerror = () => reject(new Error("the browser cannot decode it"));
            picture.src = URL.createObjectURL(jpeg);
        });
        drawTurn();
        return "";
    } catch (error) {
        return `This frame cannot be shown: ${error.message}. Press S to skip it.`;
    }
}

async function show(response) {
    state = await response.json();
    const {frame, labelled, skipped, waiting} = state;
    const finished = skipped > 0 ? "Done. Skipped frames come round again when you next start." : "Every frame is labelled.";
    const notice = frame ? await showFrame() : finished;
    document.body.classList.toggle("shown", notice === "");
    element("notice").textContent = notice;
    element("name").textContent = frame?.name ?? "";
    element("uncertainty").textContent =
        frame?.uncertainty === undefined ? "" : `The model's uncertainty: ${Math.round(100 * frame.uncertainty)}%`;
    element("csv").textContent = state.csv;
    element("counts").textContent = `${labelled} labelled, ${skipped} skipped, ${waiting} to go`;
    element("progress").value = 1 - waiting / (labelled + skipped + waiting);
}

async function exchange(path, method, parameters) {
    document.body.classList.add("busy");
    try {
        await show(await call(path, method, parameters));
    } catch (error) {
        if (error.stale) await exchange("state");
        element("notice").textContent = `${method === "POST" ? "Nothing was saved" : "No answer"}: ${error.message}.`;
    }
    document.body.classList.remove("busy");
}

function steer(axis, change) {
    if (!shown()) return;
    state.frame[axis] = Math.min(Math.max(state.frame[axis] + change, -sharpest), sharpest);
    drawTurn();
}

const save = () => shown() && exchange("label", "POST", {yaw: state.frame.yaw, pitch: state.frame.pitch});
const undo = () => exchange("undo", "POST");
const actions = new Map([
    ["arrowleft", () => steer("yaw", 1)],
    ["arrowright", () => steer("yaw", -1)],
    ["arrowup", () => steer("pitch", 1)],
    ["arrowdown", () => steer("pitch", -1)],
    ["enter", save],
    [" ", save],
    ["s", () => exchange("skip", "POST")],
    ["u", undo],
    ["backspace", undo],
]);

function press(key) {
    if (!busy()) actions.get(key.toLowerCase())();
}

addEventListener("keydown", (event) => {
    if (!actions.has(event.key.toLowerCase()) || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    // A held Enter would label frames that nobody looked at.
    if (!event.repeat || event.key.startsWith("Arrow")) press(event.key);
});
for (const button of document.querySelectorAll("button")) {
    // Out of the tab order, since Enter and Space always save; each button has a key of its own.
    button.tabIndex = -1;
    button.addEventListener("click", () => {
        button.blur();
        press(button.value);
    });
}
exchange("state");
