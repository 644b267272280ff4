// The keyboard: shortcuts, and menus that close as menus should.
import { all, around, recall, remember } from "./page.js";

const help = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const enabled = /** @type {HTMLInputElement} */ (help.querySelector("input"));

/** @param {1 | -1} step */
function move(step) {
    const cards = all(document, ".card:not([hidden])");
    const current = around(document.activeElement, ".card");
    const next =
        current ? cards[cards.indexOf(current) + step] : cards.find((card) => card.getBoundingClientRect().top >= 0);
    next?.querySelector("a")?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "center" });
}

/**
 * @param {ParentNode | null} parent
 * @param {string} selector
 */
function press(parent, selector) {
    const [control] = parent ? all(parent, selector) : [];
    control?.focus();
    control?.click();
}

/** @type {Record<string, (card: HTMLElement | null) => void>} */
const shortcuts = {
    "j": () => move(1),
    "k": () => move(-1),
    "c": (card) => press(card, ".coverage"),
    "s": (card) => press(card, ".save"),
    "m": (card) => press(card, ".popup summary"),
    "u": () => press(document, ".toast button"),
    "/": () => press(document, ".search input[type=search]"),
    "?": () => help.showModal(),
};

/** @param {(menu: HTMLElement) => boolean} isLeft */
function closeMenus(isLeft) {
    for (const menu of all(document, ".popup[open]").filter(isLeft)) menu.removeAttribute("open");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    if (event.key === "Escape") {
        around(event.target, ".popup")?.querySelector("summary")?.focus();
        closeMenus(() => true);
    }
    // On a Russian or Persian keyboard, the key in the same place.
    const key =
        event.key.length === 1 && event.key > "\u024f" ? event.code.replace("Key", "").toLowerCase() : event.key;
    const isTaken =
        event.ctrlKey || event.metaKey || event.altKey || around(event.target, "input, select, textarea, dialog");
    if (isTaken || !enabled.checked || !Object.hasOwn(shortcuts, key)) return;
    event.preventDefault();
    shortcuts[key](around(document.activeElement, ".card"));
}

export function watchKeys() {
    enabled.checked = recall("localStorage", "shortcuts") !== false;
    enabled.addEventListener("change", () => remember("localStorage", "shortcuts", enabled.checked));
    document.querySelector("[data-keys]")?.addEventListener("click", () => help.showModal());
    document.addEventListener("keydown", onKey);
    for (const name of ["click", "focusin"])
        document.addEventListener(name, (event) => {
            if (event.target !== document.body || name === "click")
                closeMenus((menu) => !event.composedPath().includes(menu));
        });
}
