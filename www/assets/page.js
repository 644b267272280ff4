// What the other scripts know of the page: its strings, its message bar, and the browser's storage.

const toast = /** @type {HTMLElement} */ (document.querySelector(".toast"));
const TOAST_TIME = 8_000;
let toastTimer = 0;

/** The path of the front page. */
export const root = document.body.dataset.root ?? "/";

/**
 * @param {string} name such as "loadFailed"
 * @returns {string} that string in the page's language
 */
export function text(name) {
    return toast.dataset[name] ?? "";
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function all(parent, selector) {
    return [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
}

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function around(target, selector) {
    return target instanceof Element ? target.closest(selector) : null;
}

function dismiss() {
    if (toast.matches(":hover, :focus-within")) toastTimer = setTimeout(dismiss, TOAST_TIME);
    else toast.replaceChildren();
}

/**
 * @param {string} message
 * @param {() => void} [undo]
 */
export function tell(message, undo) {
    toast.replaceChildren(message);
    if (undo) {
        const button = Object.assign(document.createElement("button"), { textContent: text("undo") });
        button.addEventListener("click", () => {
            toast.replaceChildren();
            undo();
        });
        toast.append(button);
    }
    clearTimeout(toastTimer);
    toastTimer = setTimeout(dismiss, undo ? 2 * TOAST_TIME : TOAST_TIME);
}

/**
 * Storage may be full or forbidden, and the page must work without it.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @returns {any} null if there is nothing
 */
export function recall(storage, key) {
    try {
        return JSON.parse(window[storage].getItem(root + key) ?? "null");
    } catch {
        return null;
    }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
export function remember(storage, key, value) {
    try {
        window[storage].setItem(root + key, JSON.stringify(value));
    } catch {
        // See recall().
    }
}
