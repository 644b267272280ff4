// A list that scrolls without end, keeps its place after Back, and says when there is something new.
import { all, recall, remember, text } from "./page.js";
import { markRead } from "./reading.js";
import { MINUTE, showAges } from "./times.js";

const LOAD_TIMEOUT = 15_000;
const FIRST_RETRY = 2_000;
const NEXT_LINK = ".pager a[rel=next]";

/**
 * @param {string} url
 * @returns {Promise<Document>} a page of this site; it rejects on an error, or on another page such as a Wi-Fi login
 */
async function fetchPage(url) {
    const reply = await fetch(url, { signal: AbortSignal.timeout(LOAD_TIMEOUT) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (!reply.ok || !page.querySelector(".columns")) throw new Error(`${url} is not a list (${reply.status})`);
    return page;
}

/**
 * @param {HTMLAnchorElement} more
 * @param {string | null | undefined} next
 */
function leadOn(more, next) {
    const status = more.parentElement?.querySelector("[role=status]");
    if (status) status.textContent = next ? "" : text("end");
    more.textContent = text("more");
    if (next) more.href = next;
    else more.remove();
}

/**
 * Follows the "More" link as it comes near, and moves that page's cards into this one.
 * @param {HTMLElement} list
 * @param {HTMLAnchorElement} more
 */
function scrollWithoutEnd(list, more) {
    let loading = false;
    let retryDelay = FIRST_RETRY;
    let retryTimer = 0;
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && load(), {
        rootMargin: "100% 0px",
    });

    // Observing anew reports at once, so loading goes on while the link is still near.
    function watch() {
        observer.disconnect();
        if (more.isConnected) observer.observe(more);
    }

    /** @param {Document} page */
    function append(page) {
        showAges(page);
        markRead(page);
        const cards = all(page, ".cards > .card");
        list.append(...cards);
        if (document.activeElement === more) cards[0]?.querySelector("a")?.focus({ preventScroll: true });
        leadOn(more, page.querySelector(NEXT_LINK)?.getAttribute("href"));
    }

    async function load() {
        if (loading) return;
        loading = true;
        clearTimeout(retryTimer);
        observer.disconnect();
        more.textContent = text("loading");
        try {
            append(await fetchPage(more.href));
            retryDelay = FIRST_RETRY;
            watch();
        } catch {
            more.parentElement?.querySelector("[role=status]")?.replaceChildren(text("loadFailed"));
            more.textContent = text("retry");
            retryTimer = setTimeout(watch, retryDelay);
            retryDelay = Math.min(2 * retryDelay, MINUTE);
        } finally {
            loading = false;
        }
    }

    more.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        load();
    });
    addEventListener("online", watch);
    watch();
}

/**
 * A browser that has dropped the page loads only its first cards again, and those may have changed.
 * @param {HTMLElement} list
 * @param {HTMLAnchorElement | null} more
 */
function keepPlace(list, more) {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const key = `place ${location.pathname}${location.search}`;
    const place = visit?.type === "back_forward" ? recall("sessionStorage", key) : null;
    if (place) {
        list.innerHTML = place.cards; // markup that this page held
        if (more) leadOn(more, place.next);
        history.scrollRestoration = "manual";
        showAges(list);
        markRead(list);
        scrollTo(0, place.top);
    }
    addEventListener("pagehide", () => {
        history.scrollRestoration = "auto";
        const state = { cards: list.innerHTML, next: more?.isConnected ? more.href : null, top: scrollY };
        remember("sessionStorage", key, null); // if it no longer fits, an old place is worse than none
        remember("sessionStorage", key, state);
    });
}

/**
 * The notice floats, so nothing moves under the reader's eyes.
 * @param {HTMLElement} list
 */
function announceNews(list) {
    const notice =
        Object.assign(document.createElement("a"), { className: "news button primary", href: location.href });
    /** @param {ParentNode} parent */
    const times = (parent) => all(parent, ".cards time").map((time) => time.getAttribute("datetime") ?? "");

    async function look() {
        if (document.hidden) return;
        const page = await fetchPage(location.href).catch(() => null);
        const known = new Set(all(list, "[data-id]").map((item) => item.dataset.id));
        // One that has only moved up from further down is no news.
        const [oldest = ""] = times(document).sort();
        const isComplete = !document.querySelector(NEXT_LINK);
        /** @param {HTMLElement} card */
        const isRecent = (card) => isComplete || (card.querySelector("time")?.dateTime ?? "") >= oldest;
        const cards = all(page ?? list, ".cards > .card");
        const count = cards.filter((card) => !known.has(card.dataset.id) && isRecent(card)).length;
        if (!count) return;
        notice.textContent = `${text("newArticles")}: ${count.toLocaleString(document.documentElement.lang)}`;
        list.before(notice);
    }

    notice.addEventListener("click", (event) => {
        event.preventDefault();
        scrollTo(0, 0);
        location.reload();
    });
    setInterval(look, MINUTE);
    document.addEventListener("visibilitychange", look);
}

export function watchList() {
    const [list] = all(document, ".cards");
    const link = document.querySelector(NEXT_LINK);
    const more = link instanceof HTMLAnchorElement ? link : null;
    if (!list) return;
    keepPlace(list, more);
    if (more) scrollWithoutEnd(list, more);
    if ("live" in list.dataset) announceNews(list);
}
