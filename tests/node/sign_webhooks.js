// Signs each {secret, id, time, body} as a publisher's own library would.
const { Webhook } = require("standardwebhooks");

const messages = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(messages.map((m) => new Webhook(m.secret).sign(m.id, new Date(m.time * 1000), m.body))));
