// Comforts for the console, all of which works without them.

/** A notice is for the moment, and should not come back with a reload or a bookmark. */
function forgetNotice() {
    const address = new URL(location.href);
    if (address.searchParams.has("done")) {
        address.searchParams.delete("done");
        history.replaceState(null, "", address);
    }
}

/** @param {HTMLElement} button */
function offerCopy(button) {
    const source = document.getElementById(button.dataset.copy ?? "");
    if (!source || !navigator.clipboard) return;
    button.hidden = false;
    button.addEventListener("click", () => navigator.clipboard.writeText(source.textContent ?? "").then(
        () => { button.textContent = "Copied"; },
        () => getSelection()?.selectAllChildren(source)));
}

/** @param {HTMLInputElement} text */
function offerColourPicker(text) {
    const picker = document.createElement("input");
    picker.type = "color";
    picker.ariaLabel = "Pick a colour";
    const follow = () => {
        const colour = text.value || text.placeholder;
        if (/^#[0-9a-f]{6}$/i.test(colour)) picker.value = colour;
    };
    follow();
    text.addEventListener("input", follow);
    picker.addEventListener("input", () => { text.value = picker.value; });
    text.after(picker);
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
    const box = document.querySelector(".filters input");
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (event.key === "/" && box instanceof HTMLElement && !typing) {
        event.preventDefault();
        box.focus();
    }
}

forgetNotice();
for (const button of document.querySelectorAll("[data-copy]")) {
    if (button instanceof HTMLElement) offerCopy(button);
}
for (const input of document.querySelectorAll(".field.colour input")) {
    if (input instanceof HTMLInputElement) offerColourPicker(input);
}
document.addEventListener("keydown", searchOnSlash);
