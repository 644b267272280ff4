// /alerts and a subscriber's preferences: the time zone, and turning Web Push on and off.
import { all, root } from "./page.js";

const WORKER = `${root}assets/alerts-worker.js`;
const SUBSCRIBE_TIME = 30_000;

/**
 * Browsers still give these old names, which newer time zone databases leave out.
 * @type {Record<string, string>}
 */
const RENAMED_ZONES = {
    "Africa/Asmera": "Africa/Asmara", "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
    "America/Cordoba": "America/Argentina/Cordoba", "America/Godthab": "America/Nuuk",
    "America/Indianapolis": "America/Indiana/Indianapolis", "America/Louisville": "America/Kentucky/Louisville",
    "Asia/Calcutta": "Asia/Kolkata", "Asia/Katmandu": "Asia/Kathmandu", "Asia/Rangoon": "Asia/Yangon",
    "Asia/Saigon": "Asia/Ho_Chi_Minh", "Atlantic/Faeroe": "Atlantic/Faroe", "Europe/Kiev": "Europe/Kyiv",
};

/** @param {HTMLInputElement} input */
function offerTimezones(input) {
    const current = (/** @type {string} */ zone) => RENAMED_ZONES[zone] ?? zone;
    input.list?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(current(zone))));
    const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (input.closest("[data-fresh]") && input.value === "UTC" && /^(?!Etc\/)\w+\//.test(own)) input.value = current(own);
}

/** @param {string} state one that an element's data-when names */
function show(state) {
    for (const part of all(document, "[data-when]")) part.hidden = !part.dataset.when?.split(" ").includes(state);
}

/** The ticket is kept where the worker can read it too. */
const ticketBox = () => caches.open("alerts");

async function keptTicket() {
    return (await (await ticketBox()).match(WORKER))?.text();
}

/** @param {string} ticket */
function showOn(ticket) {
    document.getElementById("push-change")?.setAttribute("href", `${root}preferences/${ticket}`);
    show("on");
}

async function currentSubscription() {
    return (await navigator.serviceWorker.getRegistration(WORKER))?.pushManager.getSubscription();
}

/** Its scope holds no page, so it never stands between a reader and the site, and `ready` would never come. */
async function activeWorker() {
    const registration = await navigator.serviceWorker.register(WORKER);
    const starting = registration.installing ?? registration.waiting;
    if (starting && !registration.active) {
        await new Promise((resolve) => starting.addEventListener("statechange", () => {
            if (starting.state === "activated" || starting.state === "redundant") resolve(null);
        }));
    }
    return registration;
}

/** @param {string} key the site's, in base64url */
async function subscribe(key) {
    const { pushManager } = await activeWorker();
    // One that is left over may be dead, or have been made for another key.
    await (await pushManager.getSubscription())?.unsubscribe();
    const applicationServerKey = Uint8Array.from(atob(key.replace(/-/g, "+").replace(/_/g, "/")), (c) => c.charCodeAt(0));
    /** @type {Promise<never>} */
    const late = new Promise((_, reject) => setTimeout(reject, SUBSCRIBE_TIME));
    return Promise.race([pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }), late]);
}

/** @param {HTMLFormElement} form */
function wishesOf(form) {
    const data = new FormData(form);
    data.delete("email");
    return { ...Object.fromEntries(data), regions: data.getAll("regions"), topics: data.getAll("topics") };
}

/**
 * @param {HTMLFormElement} form
 * @param {string} key
 */
async function turnOn(form, key) {
    // Safari asks only while the click is fresh, so this comes before any other wait.
    const permission = await Notification.requestPermission();
    if (permission !== "granted") return show(permission === "denied" ? "blocked" : "off");
    show("working");
    const subscription = await subscribe(key);
    const body = JSON.stringify({ ...wishesOf(form), ...subscription.toJSON(), replaces: await keptTicket() });
    const reply = await fetch(`${root}subscriptions`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const answer = await reply.json();
    if (!reply.ok) return show(/^(timezone|quiet_to):/.exec(answer.detail)?.[1] ?? "failed");
    await (await ticketBox()).put(WORKER, new Response(answer.ticket));
    showOn(answer.ticket);
    document.getElementById("push-change")?.focus();
}

/** Either half is enough to stop the messages, so the browser's goes first: it needs no answer from the site. */
async function turnOff() {
    await (await currentSubscription())?.unsubscribe();
    await fetch(`${root}unsubscribe/${await keptTicket()}`, { method: "POST" });
    show("off");
    document.getElementById("push-on")?.focus();
}

async function showPresentState() {
    if (Notification.permission === "denied") return show("blocked");
    const [subscription, ticket] = await Promise.all([currentSubscription(), keptTicket()]);
    if (!subscription || !ticket) return show("off");
    const record = await (await fetch(`${root}subscriptions/${ticket}`)).json();
    return record.state === "active" && record.address === subscription.endpoint ? showOn(ticket) : show("off");
}

/** @param {HTMLElement} section */
function offerPush(section) {
    const form = /** @type {HTMLFormElement} */ (section.closest("form"));
    if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
        // An iPad says that it is a Mac.
        const isApple = /iPhone|iPad/.test(navigator.userAgent) || (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
        show(isApple && !matchMedia("(display-mode: standalone)").matches ? "install" : "unsupported");
        return;
    }
    showPresentState().catch(() => show("off"));
    let isBusy = false;
    /** @param {() => Promise<void>} work */
    const attempt = (work) => {
        if (isBusy) return;
        isBusy = true;
        work().catch(() => show("failed")).finally(() => { isBusy = false; });
    };
    document.getElementById("push-on")?.addEventListener("click", () => attempt(() => turnOn(form, section.dataset.key ?? "")));
    document.getElementById("push-off")?.addEventListener("click", () => attempt(turnOff));
}

const timezone = document.querySelector("[name=timezone]");
if (timezone instanceof HTMLInputElement) offerTimezones(timezone);
const push = document.getElementById("push");
if (push) offerPush(push);
