// Follow, mute, save and share without leaving the page. With no script, the same buttons post a form.
import { all, around, root, tell, text } from "./page.js";
import { signal } from "./reading.js";

const TIMEOUT = 10_000;

/** Each request waits for the one before, so that they apply in order and only the first can make a profile. */
let last = Promise.resolve();

/**
 * @param {string} action such as "mute"
 * @param {string} choice such as "publisher=12"
 * @returns {Promise<void>} rejects with a message for the reader
 */
function send(action, choice) {
    const request = last.then(async () => {
        const options = { method: "POST", keepalive: true, signal: AbortSignal.timeout(TIMEOUT) };
        const reply = await fetch(`${root}profile/${action}?${choice}`, options).catch(() => null);
        const body = await reply?.json().catch(() => null);
        if (!reply?.ok) throw new Error(reply?.status === 400 ? body?.detail : text("failed"));
        document.body.toggleAttribute("data-learns", body?.learns);
    });
    last = request.catch(() => {});
    return request;
}

/**
 * Makes every button and card of the page agree with a choice.
 * @param {string} action follow, mute or save
 * @param {string} choice
 * @param {boolean} isOn
 */
function show(action, choice, isOn) {
    const [on, off] = [action, `un${action}`].map((name) => `${root}profile/${name}?${choice}`);
    for (const button of all(document, "[aria-pressed][formaction]")) {
        if (![on, off].includes(button.getAttribute("formaction") ?? "")) continue;
        button.setAttribute("formaction", isOn ? off : on);
        button.setAttribute("aria-pressed", String(isOn));
    }
    if (action !== "mute") return;
    for (const item of all(document, "[data-marks]"))
        if (item.dataset.marks?.split(" ").includes(choice)) item.hidden = isOn;
}

/**
 * @param {string} action
 * @param {string} choice
 * @param {boolean} isOn
 */
async function choose(action, choice, isOn) {
    show(action, choice, isOn);
    try {
        await send(isOn ? action : `un${action}`, choice);
        const message = { follow: "followed", mute: "muted", save: "saved" }[action];
        if (isOn && message) tell(text(message), () => choose(action, choice, false));
    } catch (error) {
        show(action, choice, !isOn);
        tell(error instanceof Error ? error.message : text("failed"));
    }
}

/** @param {SubmitEvent} event */
function takeOver(event) {
    const button = around(event.submitter, "[aria-pressed]");
    const [, off, action, choice] = button?.getAttribute("formaction")?.match(/\/profile\/(un)?(\w+)\?(.*)/) ?? [];
    // Muting what the whole page is about changes the whole page.
    if (!button || !action || (action === "mute" && button.closest(".heading"))) return;
    event.preventDefault();
    const card = button.closest(".card");
    const menu = button.closest("details");
    if (menu) menu.open = false;
    menu?.querySelector("summary")?.focus();
    choose(action, choice, !off);
    if (card instanceof HTMLElement && card.hidden) {
        const next = all(document, ".card:not([hidden])")
                         .find((other) => card.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
        next?.querySelector("a")?.focus({ preventScroll: true });
    }
}

/** @param {HTMLElement} card */
async function share(card) {
    const headline = card.querySelector("a");
    if (!headline) return;
    try {
        if (navigator.share) {
            await navigator.share({ title: headline.textContent ?? "", url: headline.href });
        } else if (navigator.clipboard) {
            await navigator.clipboard.writeText(headline.href);
            tell(text("copied"));
        } else { // A site without https gets neither.
            tell(headline.href);
        }
        signal(card.dataset.id, "share");
    } catch (error) {
        if (!(error instanceof DOMException && error.name === "AbortError")) tell(headline.href);
    }
}

export function watchChoices() {
    document.addEventListener("submit", takeOver);
    document.addEventListener("click", (event) => {
        const card = around(around(event.target, ".share"), ".card");
        if (card) share(card);
        // A region that is picked is also the one to start with next time.
        const region = around(event.target, ".regions a");
        const keeps = document.querySelector(".regions [formaction]");
        if (keeps && region instanceof HTMLAnchorElement)
            fetch(`${root}region?region=${new URL(region.href).searchParams.get("region")}`,
                  { method: "POST", keepalive: true, redirect: "manual" });
    });
}
