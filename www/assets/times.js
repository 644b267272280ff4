// Times as "5 min. ago". The server sends them absolute, so that its pages can be cached.
import { all, text } from "./page.js";

export const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const language = document.documentElement.lang;
const relative = new Intl.RelativeTimeFormat(language, { style: "short" });
const dateOnly = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const dateAndTime = new Intl.DateTimeFormat(language, { dateStyle: "full", timeStyle: "short" });

/**
 * @param {Date} date
 * @returns {string} its age, or the date once it is a week old
 */
function describeAge(date) {
    const age = Date.now() - date.getTime();
    if (age < MINUTE) return text("justNow");
    if (age < HOUR) return relative.format(-Math.floor(age / MINUTE), "minute");
    if (age < DAY) return relative.format(-Math.floor(age / HOUR), "hour");
    if (age < 7 * DAY) return relative.format(-Math.floor(age / DAY), "day");
    return dateOnly.format(date);
}

/** @param {ParentNode} parent */
export function showAges(parent) {
    for (const time of all(parent, "time")) {
        const date = new Date(time.getAttribute("datetime") ?? "");
        const age = describeAge(date);
        if (time.textContent !== age) time.textContent = age;
        time.title ||= dateAndTime.format(date);
    }
}
