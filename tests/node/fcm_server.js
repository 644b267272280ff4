// A stand-in for Google's token service and FCM, over HTTP/2 only. Arguments: a certificate, and its key, which is also
// the service account's. It prints its port, then a line for each request. The first access token soon goes stale.
const crypto = require("crypto");
const fs = require("fs");
const http2 = require("http2");

// By the first word of the device's token.
const REFUSALS = {
    gone: [404, "UNREGISTERED"],
    wrong: [400, "INVALID_ARGUMENT"],
    foreign: [403, "SENDER_ID_MISMATCH"],
    browser: [401, "THIRD_PARTY_AUTH_ERROR"],
    apple: [401, "APNS_AUTH_ERROR"],
};
const [cert, key] = process.argv.slice(2).map((path) => fs.readFileSync(path));
const tell = (what) => console.log(JSON.stringify(what));
let [tokens, accepted, open] = [0, 0, 0];

function grant(form) {
    const [head, claims, signature] = form.get("assertion").split(".");
    const valid = crypto.verify("sha256", Buffer.from(`${head}.${claims}`), key, Buffer.from(signature, "base64url"));
    tell({ grant: form.get("grant_type"), valid, claims: JSON.parse(Buffer.from(claims, "base64url")) });
    return [200, { access_token: `token-${++tokens}`, token_type: "Bearer", expires_in: 3600 }];
}

function fault(request, code, errorCode) {
    // The older format, which Google may use unless the second is asked for, has no details.
    if (request.headers["x-goog-api-format-version"] !== "2") return [code, { error: { code } }];
    const details = [{ "@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", errorCode }];
    return [code, { error: { code, details } }];
}

function send(request, message) {
    if (request.headers.authorization !== `Bearer token-${accepted < 50 ? 1 : 2}`)
        return [401, { error: { code: 401, status: "UNAUTHENTICATED" } }];
    if (request.url !== "/v1/projects/courier/messages:send")
        return [404, { error: { code: 404, status: "NOT_FOUND" } }];
    const refusal = REFUSALS[message.token.split("-")[0]];
    if (refusal) return fault(request, ...refusal);
    accepted++;
    tell({ message, open, connection: request.socket.remotePort });
    return [200, { name: `projects/courier/messages/${accepted}` }];
}

const server = http2.createSecureServer({ cert, key }, (request, response) => {
    const chunks = [];
    open++;
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
        const body = Buffer.concat(chunks).toString();
        const [code, reply] =
            request.url === "/token" ? grant(new URLSearchParams(body)) : send(request, JSON.parse(body).message);
        setTimeout(() => {
            open--;
            response.writeHead(code).end(JSON.stringify(reply));
        }, 50);
    });
});
server.listen(0, "127.0.0.1", () => tell(server.address().port));
