// Keeps a campaign's page in the console up to date. Without it, the page has a link to reload.

const WHILE_SENDING = 2_000;
const OTHERWISE = 15_000;

/**
 * Leaves alone a part that the operator is using.
 * @param {Element} part
 * @param {Element | null} fresh
 */
function replace(part, fresh) {
    const inUse = part.querySelector(":popover-open, details[open], :focus-visible");
    if (fresh && !inUse && !fresh.isEqualNode(part)) part.replaceWith(fresh);
}

async function refresh() {
    const reply = await fetch(location.pathname, { headers: { Accept: "text/html" }, redirect: "error" });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) replace(part, page.getElementById(part.id));
}

function plan() {
    setTimeout(async () => {
        if (!document.hidden) await refresh().catch(() => null); // the next turn tries again
        plan();
    }, document.querySelector("[data-live=sending]") ? WHILE_SENDING : OTHERWISE);
}

plan();
