// What the pages gain from JavaScript. They all work without it.
import { watchChoices } from "./choices.js";
import { watchKeys } from "./keys.js";
import { watchList } from "./list.js";
import { watchReading } from "./reading.js";
import { MINUTE, showAges } from "./times.js";

/** Brings the current section into view, in a phone's strip or a wide screen's column, without moving the page. */
function revealSection() {
    const menu = document.querySelector(".menu");
    const current = menu?.querySelector("[aria-current]")?.getBoundingClientRect();
    if (menu && current)
        menu.scrollBy(current.left - (menu.clientWidth - current.width) / 2,
                      current.bottom + 5 * current.height - innerHeight);
}

showAges(document);
setInterval(() => showAges(document), MINUTE / 2);
revealSection();
watchReading();
watchList();
watchChoices();
watchKeys();
