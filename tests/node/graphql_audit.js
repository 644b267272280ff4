// Runs graphql-http's audits against {url}, which is on loopback.
const { auditServer } = require("graphql-http");

const { url } = JSON.parse(require("fs").readFileSync(0, "utf8"));
auditServer({ url }).then(results => {
    console.log(JSON.stringify(results.map(({ name, status, reason }) => ({ name, status, reason }))));
});
