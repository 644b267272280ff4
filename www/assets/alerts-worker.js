// The service worker: it shows a push, reports it, and renews a subscription that the browser has replaced.
// It handles no fetch.

/**
 * @typedef {{id: string, title: string, body: string, url: string | null, track: boolean}} Message
 * @typedef {object} WorkerEvent
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {{json(): Message}} data
 * @property {Notification} notification
 * @property {PushSubscription | null} [oldSubscription]
 * @property {PushSubscription | null} [newSubscription]
 * @typedef {object} Scope
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 * @property {ServiceWorkerRegistration} registration
 * @property {{openWindow(url: string): Promise<unknown>}} clients
 * @property {() => Promise<void>} skipWaiting
 */

const worker = /** @type {Scope} */ (/** @type {unknown} */ (self));
const ROOT = new URL("..", location.href).href;

/**
 * @param {string} path
 * @param {object} body
 */
function post(path, body) {
    return fetch(ROOT + path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/**
 * @param {Message} message
 * @param {"delivered" | "opened"} status
 */
async function report(message, status) {
    if (message.track) await post("alerts/receipts", { message_id: message.id, status }).catch(() => null);
}

/** @param {Message} message */
async function announce(message) {
    // One that is sent again has the same tag, and takes the place of the first without a sound.
    await worker.registration.showNotification(message.title, {
        body: message.body, tag: message.id, data: message, icon: `${ROOT}assets/icon-192.png`, dir: "auto",
    });
    await report(message, "delivered");
}

/** @param {Notification} notification */
function follow(notification) {
    notification.close();
    return Promise.allSettled([worker.clients.openWindow(notification.data.url ?? ROOT), report(notification.data, "opened")]);
}

/** @param {WorkerEvent} event */
async function renew({ oldSubscription, newSubscription }) {
    const box = await caches.open("alerts");
    const replaces = await (await box.match(location.href))?.text();
    const record = replaces && await (await fetch(`${ROOT}subscriptions/${replaces}`)).json();
    if (record?.state !== "active" && record?.state !== "gone") return; // they have left, or been erased
    const subscription = newSubscription ?? await worker.registration.pushManager.subscribe(oldSubscription?.options);
    const reply = await post("subscriptions", { ...subscription.toJSON(), replaces });
    if (reply.ok) await box.put(location.href, new Response((await reply.json()).ticket));
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (event) => event.waitUntil(announce(event.data.json())));
worker.addEventListener("notificationclick", (event) => event.waitUntil(follow(event.notification)));
worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew(event)));
