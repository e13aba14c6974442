import {Views, byId, html} from "./elements.js";
import {post} from "./link.js";

/** As it would be written after --set. */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

class Parameter {
    input = html("input", {type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false"});
    button = html("button", {disabled: ""}, "Set");
    doc = html("small");
    answer = html("small", {role: "status"});
    isEdited = false;

    constructor(run, path, name) {
        const target = `${path}.${name}`;
        this.input.id = `value-${target}`;
        this.element = html("form", {id: `parameter-${target}`},
            html("label", {for: this.input.id}, name), this.input, this.button, this.doc, this.answer);
        this.input.oninput = () => this.#edit(this.input.value !== this.text);
        this.input.onkeydown = (event) => event.key === "Escape" && this.#edit(false);
        this.element.onsubmit = (event) => {
            event.preventDefault();
            this.#send({run, target});
        };
    }

    show({value, doc, requirement}) {
        this.doc.textContent = requirement ? `${doc} (${requirement})` : doc;
        if (asText(value) === this.text) return;
        this.text = asText(value);
        if (!this.isEdited) this.input.value = this.text;
    }

    /** What is being typed is never overwritten, and is marked as not yet in force. */
    #edit(isEdited, text = this.text) {
        this.isEdited = isEdited;
        this.button.disabled = !isEdited;
        this.element.classList.toggle("edited", isEdited);
        if (!isEdited) this.input.value = text;
        this.#say("", "");
    }

    async #send(query) {
        const text = this.input.value;
        this.#say("", "Sending…");
        try {
            const {done} = await post("set", query, text);
            if (this.input.value === text) this.#edit(false, text);
            this.#say("done", done);
        } catch (error) {
            this.#say("alert", error.status === 422 ? `Refused: ${error.message}` : `Not confirmed: ${error.message}`);
        }
    }

    #say(className, textContent) { Object.assign(this.answer, {className, textContent}); }
}

class Group {
    names = html("small");
    forms = html("div");

    constructor(run, path) {
        this.element = html("details", {}, html("summary", {}, html("b", {}, path), " ", this.names), this.forms);
        this.parameters = new Views(this.forms, (name) => new Parameter(run, path, name));
    }

    show(node, isFew) {
        if (!this.names.textContent) this.element.open = isFew;
        const entries = Object.entries(node.adjustable);
        this.names.textContent = entries.map(([name]) => name).join(", ");
        this.parameters.show(entries.map(([name, about]) => [name, {...about, value: node.params[name]}]));
    }
}

export class Parameters {
    constructor(run) {
        this.groups = new Views(byId("parameters"), (path) => new Group(run, path));
    }

    show(status, isEditable) {
        const size = ([, node]) => Object.keys(node.adjustable ?? {}).length;
        const nodes = Object.entries(status.nodes).filter(size);
        byId("parameters-section").hidden = nodes.length === 0;
        byId("parameters").disabled = !isEditable;
        this.groups.show(nodes, nodes.reduce((sum, node) => sum + size(node), 0) <= 6);
    }
}
