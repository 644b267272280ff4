// What the pages gain from JavaScript: endless scrolling and relative times. They work without it.

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const LOAD_TIMEOUT = 15_000;
const FIRST_RETRY = 2_000;
const NEXT_LINK = ".pager a[rel=next]";

const language = document.documentElement.lang;
const relative = new Intl.RelativeTimeFormat(language, { style: "short" });
const dateOnly = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const dateAndTime = new Intl.DateTimeFormat(language, { dateStyle: "full", timeStyle: "short" });

/**
 * @param {Date} date
 * @returns {string} such as "5 min. ago", or the date once it is a week old
 */
function describeAge(date) {
    const age = Date.now() - date.getTime();
    if (age < MINUTE) return "Just now";
    if (age < HOUR) return relative.format(-Math.floor(age / MINUTE), "minute");
    if (age < DAY) return relative.format(-Math.floor(age / HOUR), "hour");
    if (age < 7 * DAY) return relative.format(-Math.floor(age / DAY), "day");
    return dateOnly.format(date);
}

/** @param {ParentNode} root */
function showAges(root) {
    for (const time of root.querySelectorAll("time")) {
        const date = new Date(time.dateTime);
        const age = describeAge(date);
        if (time.textContent !== age) time.textContent = age;
        time.title ||= dateAndTime.format(date);
    }
}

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
 * Follows the "More" link as it comes near, and moves that page's cards into this one.
 * @param {Element} list
 * @param {HTMLAnchorElement} more
 * @param {Element} status
 */
function scrollWithoutEnd(list, more, status) {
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
        const cards = [...page.querySelectorAll(".card")];
        list.append(...cards);
        if (document.activeElement === more) cards[0]?.querySelector("a")?.focus({ preventScroll: true });
        const next = page.querySelector(NEXT_LINK)?.getAttribute("href");
        if (next) more.href = next;
        else more.remove();
        more.textContent = "More";
        status.textContent = next ? "" : "That is everything.";
    }

    async function load() {
        if (loading) return;
        loading = true;
        clearTimeout(retryTimer);
        observer.disconnect();
        more.textContent = "Loading…";
        try {
            append(await fetchPage(more.href));
            retryDelay = FIRST_RETRY;
            watch();
        } catch {
            status.textContent = "More articles could not be loaded.";
            more.textContent = "Try again";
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

/** @param {HTMLDetailsElement} menu closes on Escape or on a click elsewhere, as a menu should */
function closeWhenLeft(menu) {
    document.addEventListener("click", (event) => {
        if (!event.composedPath().includes(menu)) menu.open = false;
    });
    menu.addEventListener("keydown", (event) => {
        if (event.key !== "Escape") return;
        menu.open = false;
        menu.querySelector("summary")?.focus();
    });
}

/** Brings the chosen topic into view, in a phone's strip or a wide screen's column, without moving the page. */
function revealTopic() {
    const strip = document.querySelector(".topics ul");
    const chosen = strip?.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!strip || !chosen) return;
    strip.scrollBy(chosen.left - (strip.clientWidth - chosen.width) / 2, 0);
    strip.parentElement?.scrollBy(0, chosen.bottom + 2 * chosen.height - innerHeight);
}

function start() {
    const list = document.querySelector(".cards");
    const more = document.querySelector(NEXT_LINK);
    const status = document.querySelector(".pager [role=status]");
    if (list && status && more instanceof HTMLAnchorElement) scrollWithoutEnd(list, more, status);
    document.querySelectorAll("details").forEach(closeWhenLeft);
    revealTopic();
    showAges(document);
    setInterval(() => showAges(document), MINUTE / 2);
}

start();
