// <tidings-like url="..." label="..." subject="...">
(() => {
    "use strict";
    if (customElements.get("tidings-like")) return;
    const script = /** @type {HTMLScriptElement} */ (document.currentScript);
    const endpoint = new URL("graphql", script.src).href;
    const KEY = "tidings-like " + endpoint;
    const BATCH = 100, TIMEOUT = 5000;

    // A constructed sheet needs nothing of the page's style-src.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`:host{display:inline-block;vertical-align:middle}:host([hidden]){display:none}
button{all:initial;color-scheme:inherit;box-sizing:border-box;display:flex;align-items:center;gap:.4em;
min-height:32px;padding:0 .8em;cursor:pointer;user-select:none;white-space:nowrap;transition:opacity .3s;
font:var(--like-font,500 14px system-ui,sans-serif);color:var(--like-color,CanvasText);
background:var(--like-background,Canvas);border:var(--like-border,1px solid #8888);border-radius:var(--like-radius,2em)}
button:focus-visible{outline:2px solid;outline-offset:2px}
[aria-disabled=true]{opacity:.4;cursor:default}span:empty{display:none}
svg{width:1.2em;height:1.2em;fill:none;stroke:currentColor;stroke-width:2}
[aria-pressed=true] svg{fill:currentColor;color:var(--like-accent,#e0245e)}
@media(prefers-reduced-motion){button{transition:none}}`);

    /** What the buttons for one address share. `liked` is the service's word, `wanted` the reader's.
     * @typedef {{url: string, state: string, likes: number, liked: boolean, wanted: boolean, busy?: boolean,
     *            asked?: boolean, buttons: Set<LikeButton>}} Entity */
    /** @type {Map<string, Entity>} */
    const entities = new Map();
    /** @type {Set<Entity>} */
    const waiting = new Set();
    let token = "", loading = false, votes = Promise.resolve();

    /** Reads or sets the anonymous token, which lasts for this page if storage is forbidden.
     * @param {string} [value] */
    function stored(value) {
        token = value ?? token;
        try {
            if (value !== undefined) localStorage.setItem(KEY, value);
            token = localStorage.getItem(KEY) || token;
        } catch { /* forbidden */ }
        return token;
    }

    /** @param {(known: boolean) => string} query @param {object} variables @returns {Promise<any>} */
    async function ask(query, variables) {
        const vouched = script.dataset.token, bearer = vouched || stored();
        const reply = await fetch(endpoint, {
            method: "POST", credentials: "omit", keepalive: "url" in variables, signal: AbortSignal.timeout(TIMEOUT),
            headers: { "Content-Type": "application/json", ...bearer && { Authorization: "Bearer " + bearer } },
            body: JSON.stringify({ query: query(!!bearer), variables }),
        });
        if (reply.status === 401 && bearer && !vouched && !stored("")) return ask(query, variables);
        const { data } = await reply.json();
        if (!data) throw new Error("no answer");
        if (data.createViewer) stored(data.createViewer.token);
        return data;
    }

    /** @param {Entity} entity */
    const show = entity => entity.buttons.forEach(button => button.draw());

    /** One query at a time, for all that have come since the last. @param {Entity} entity */
    async function load(entity) {
        waiting.add(entity);
        if (loading) return;
        loading = true;
        await new Promise(resume => setTimeout(resume, 20));
        if (document.readyState === "loading")
            await new Promise(resume => addEventListener("DOMContentLoaded", resume));
        while (waiting.size) {
            const batch = [...waiting].slice(0, BATCH);
            batch.forEach(each => each.asked = waiting.delete(each) && !each.busy);
            const data = await ask(() => "query($urls:[String!]!){entities(urls:$urls){likes liked}}",
                { urls: batch.map(each => each.url) }).catch(() => null);
            batch.forEach((each, at) => {
                if (!each.asked) return; // a vote has overtaken it
                Object.assign(each, data?.entities[at], { state: data ? "ready" : "unavailable" });
                each.wanted = each.liked;
                show(each);
            });
        }
        loading = false;
    }

    /** Sends the reader's latest wish until the service agrees. @param {Entity} entity */
    async function settle(entity) {
        const { url } = entity;
        try {
            while (entity.wanted !== entity.liked) {
                const field = entity.wanted ? "like" : "unlike";
                const { vote } = await ask(known => `mutation($url:String!){${known ? "" : "createViewer{token}"
                } vote:${field}(url:$url){likes liked}}`, { url });
                Object.assign(entity, vote);
                [...entity.buttons][0]?.dispatchEvent(
                    new CustomEvent("tidings-like", { bubbles: true, composed: true, detail: { url, ...vote } }));
            }
        } catch {
            entity.wanted = entity.liked;
        }
        entity.busy = false;
        show(entity);
    }

    class LikeButton extends HTMLElement {
        static observedAttributes = ["url", "label", "subject"];
        #button = document.createElement("button");
        #label = document.createElement("span");
        #count = document.createElement("span");
        /** @type {Entity | undefined} */
        #entity;

        constructor() {
            super();
            const [icon, path] = ["svg", "path"]
                .map(tag => document.createElementNS("http://www.w3.org/2000/svg", tag));
            icon.setAttribute("viewBox", "0 0 24 24");
            path.setAttribute("d", "M12 21l-8-8a5.3 5.3 0 0 1 8-7 5.3 5.3 0 0 1 8 7z");
            icon.append(path);
            Object.entries({ button: this.#button, icon, label: this.#label, count: this.#count })
                .forEach(([name, element]) => element.part.add(name));
            this.#button.append(icon, this.#label, " ", this.#count);
            this.#button.onclick = event => {
                event.preventDefault();
                const entity = this.#entity;
                if (entity?.state === "unavailable") load(entity);
                if (entity?.state !== "ready") return;
                entity.wanted = !entity.wanted;
                show(entity);
                // In turn, so that two first clicks make one voter.
                if (!entity.busy) votes = votes.then(() => settle(entity));
                entity.busy = true;
                entity.asked = false;
            };
            const root = this.attachShadow({ mode: "open" });
            root.adoptedStyleSheets = [sheet];
            root.append(this.#button);
        }

        /** Empty if the service would refuse it, and with it the whole batch. */
        #address() {
            const link = document.createElement("a");
            link.href = this.getAttribute("url") ||
                document.querySelector("link[rel~=canonical i]")?.getAttribute("href") || location.href;
            const isWeb = /^https?:\/\/(\w[\w.-]*|\[.*])(:[1-9]\d*)?$/.test(link.origin);
            return isWeb && link.href.length < 4000 ? link.href : "";
        }

        connectedCallback() {
            this.disconnectedCallback();
            if (!this.isConnected) return;
            const url = this.#address();
            const entity = this.#entity = url ? entities.get(url) ??
                { url, state: "loading", likes: 0, liked: false, wanted: false, buttons: new Set() } : undefined;
            if (entity) {
                entities.set(url, entity);
                if (entity.buttons.add(this).size === 1 || entity.state !== "ready") load(entity);
            }
            this.draw();
        }

        disconnectedCallback() {
            this.#entity?.buttons.delete(this);
        }

        attributeChangedCallback() {
            this.connectedCallback();
        }

        draw() {
            const { state = "unavailable", likes = 0, liked = false, wanted = false } = this.#entity ?? {};
            const count = likes + +wanted - +liked, button = this.#button;
            const label = this.#label.textContent = this.getAttribute("label") ?? "Like";
            const shown = this.#count.textContent = state === "ready" ? count.toLocaleString() : "";
            button.setAttribute("aria-label", [label || "Like", shown, this.getAttribute("subject")].join(" ").trim());
            button.setAttribute("aria-pressed", "" + wanted);
            button.setAttribute("aria-disabled", "" + (state !== "ready"));
            this.setAttribute("state", state);
        }
    }

    const reload = () => entities.forEach(entity => entity.buttons.size && load(entity));
    new MutationObserver(reload).observe(script, { attributeFilter: ["data-token"] });
    addEventListener("online", reload);
    customElements.define("tidings-like", LikeButton);
})();
