// Does a browser's and a push service's part: decrypts each {body, authorization, privateKey, auth}, and checks its token.
const crypto = require("crypto");
const ece = require("http_ece");

function checkToken(authorization) {
    const [, head, claims, signature, key] = authorization.match(/^vapid t=([^.]+)\.([^.]+)\.([^,]+), k=(.+)$/);
    const point = Buffer.from(key, "base64url");
    const jwk = { kty: "EC", crv: "P-256", x: point.toString("base64url", 1, 33), y: point.toString("base64url", 33) };
    const signer = { key: crypto.createPublicKey({ key: jwk, format: "jwk" }), dsaEncoding: "ieee-p1363" };
    const decode = (part) => JSON.parse(Buffer.from(part, "base64url"));
    const valid = crypto.verify("sha256", Buffer.from(`${head}.${claims}`), signer, Buffer.from(signature, "base64url"));
    return { valid, head: decode(head), claims: decode(claims) };
}

function read(push) {
    const privateKey = crypto.createECDH("prime256v1");
    privateKey.setPrivateKey(Buffer.from(push.privateKey, "base64url"));
    const options = { version: "aes128gcm", privateKey, authSecret: Buffer.from(push.auth, "base64url") };
    return { payload: JSON.parse(ece.decrypt(Buffer.from(push.body, "hex"), options)), ...checkToken(push.authorization) };
}

console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(read)));
