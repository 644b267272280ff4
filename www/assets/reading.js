// What the reader has opened. It dims those stories, here in the browser; and for a reader whose profile learns,
// it reports how long they stayed.
import { all, around, recall, remember, root, text } from "./page.js";

const MOST_REMEMBERED = 500;
const LONGEST_READ = 30 * 60;

/** @returns {Map<string, number>} when each story was last opened, oldest first */
function opened() {
    const stored = recall("localStorage", "opened");
    return new Map(Array.isArray(stored) ? stored : []);
}

/** @param {string} story */
function noteOpened(story) {
    const stories = opened();
    stories.delete(story);
    remember("localStorage", "opened", [...stories.set(story, Date.now())].slice(-MOST_REMEMBERED));
}

/** @param {ParentNode} parent */
export function markRead(parent) {
    if (document.querySelector("[data-reading]")) return;
    const stories = opened();
    for (const card of all(parent, ".card, .aside .brief")) {
        // After a merge the story has another id, but that of the article which began it is still here.
        const at = stories.get(card.dataset.story ?? "") ?? stories.get(card.dataset.id ?? "");
        const hasGrown =
            at !== undefined && Date.parse(card.dataset.latest ?? card.querySelector("time")?.dateTime ?? "") > at;
        card.classList.toggle("read", at !== undefined && !hasGrown);
        card.querySelector(".fresh")?.remove();
        if (hasGrown) {
            const flag = Object.assign(document.createElement("span"),
                                       { className: "flag fresh", textContent: text("newCoverage") });
            card.querySelector(".byline")?.append(flag);
        }
    }
}

/**
 * @param {string | undefined} article
 * @param {"read" | "share" | "like"} kind
 * @param {number} [seconds]
 */
export function signal(article, kind, seconds = 0) {
    if (article && "learns" in document.body.dataset)
        navigator.sendBeacon(
            `${root}profile/signal?${new URLSearchParams({ article, kind, seconds: String(seconds) })}`);
}

/** @param {MouseEvent} event */
function noteClick(event) {
    const item = around(around(event.target, ".headline"), "[data-story]");
    if (!item?.dataset.story || event.button > 1) return;
    noteOpened(item.dataset.story);
    const staysHere = event.button || event.ctrlKey || event.metaKey || event.shiftKey;
    if (staysHere) markRead(document);
    else remember("sessionStorage", "away", { article: item.dataset.id, since: Date.now() });
}

function noteReturn() {
    const away = recall("sessionStorage", "away");
    const seconds = away && Math.round((Date.now() - away.since) / 1000);
    if (away) remember("sessionStorage", "away", null);
    if (away && seconds < LONGEST_READ) signal(away.article, "read", seconds);
    markRead(document);
}

export function watchReading() {
    const story = all(document, "[data-reading]")[0]?.dataset.reading;
    if (story) noteOpened(story);
    document.addEventListener("click", noteClick);
    document.addEventListener("auxclick", noteClick);
    document.addEventListener("tidings-like", (event) => {
        if (event instanceof CustomEvent && event.detail.liked)
            signal(around(event.target, ".card")?.dataset.id, "like");
    });
    addEventListener("pageshow", (event) => event.persisted && noteReturn());
    noteReturn();
}
