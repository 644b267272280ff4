// Gives the service worker the events that Chromium cannot be made to send, and prints what it did.
const did = [];
const listeners = {};
const box = { match: async () => new Response("old"), put: async (_, reply) => did.push(["keep", await reply.text()]) };
const script = require("fs").readFileSync(`${__dirname}/../../www/assets/alerts-worker.js`, "utf8");

require("vm").runInNewContext(script, {
    URL,
    Response,
    location: { href: "https://site.example/news/assets/alerts-worker.js" },
    caches: { open: async () => box },
    self: {
        addEventListener: (type, listener) => { listeners[type] = listener; },
        clients: { openWindow: async (url) => did.push(["open", url]) },
    },
    fetch: async (url, options) => {
        did.push([new URL(url).pathname, ...(options ? [JSON.parse(options.body)] : [])]);
        return Response.json({ state: "active", ticket: "renewed" });
    },
});

const send = (type, event) => new Promise((waitUntil) => listeners[type]({ ...event, waitUntil }));
const click = (data) => send("notificationclick", { notification: { data, close() {} } });

click({ id: "m1", url: "https://courier.example/f", track: true })
    .then(() => click({ id: "m2", url: null, track: false }))
    .then(() => send("pushsubscriptionchange", { newSubscription: { toJSON: () => ({ endpoint: "new" }) } }))
    .then(() => console.log(JSON.stringify(did)));
