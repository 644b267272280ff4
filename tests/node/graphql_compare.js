// Sends {count} seeded queries, right and wrong, to the Like service at {url} and to graphql-js, and lists where the
// two differ. The service must have no votes. graphql-js gets its schema from the service's introspection.
const fs = require("fs");
const http = require("http");
const { json } = require("stream/consumers");
const graphql = require("graphql");
const { generator } = require("./graphql_queries.js");

const { url, count, token, viewer, schemaFile } = JSON.parse(fs.readFileSync(0, "utf8"));
const agent = new http.Agent({ keepAlive: true });

// Not fetch, which makes the run a third longer.
function send(request) {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
    return new Promise((resolve, reject) => http.request(url, { method: "POST", headers, agent }, resolve)
        .on("error", reject).end(JSON.stringify(request))).then(json);
}

let damagedAddress = false; // one that the service may or may not take, so that the answers cannot be compared

function entity(address) {
    if (!/^https:\/\/a\.example\/\d$/.test(address)) {
        damagedAddress ||= /^\s*https?:/.test(address);
        throw new Error("not an address");
    }
    return { url: address, likes: 0, liked: false };
}

const rootValue = {
    viewer, createViewer: viewer,
    entity: given => entity(given.url), entities: given => given.urls.map(entity), unlike: given => entity(given.url),
    mostLiked() { throw new Error("not a partner"); },
};

const places = errors => errors.flatMap(error => error.locations ?? []).map(at => `${at.line}:${at.column}`);

// Introspection differs by right: in descriptions, in the order of types, and in which directives there are.
const COMPARABLE = /^(?![^]*(__schema|description))/;

function difference(schema, request, ours, tally) {
    let document;
    try {
        document = graphql.parse(request.query);
    } catch {
        tally.unparsed++;
        return "data" in ours && "accepted, though it does not parse";
    }
    const invalid = graphql.validate(schema, document);
    if (invalid.length) {
        tally.invalid++;
        if ("data" in ours) return `accepted, though: ${invalid[0].message}`;
        const comparable = invalid.length === 1 && /^(Cannot query|Unknown|Fragment .* never)/.test(invalid[0].message);
        return comparable && !/subscription/.test(request.query) && !places(ours.errors).includes(places(invalid)[0]) &&
            `not located at ${places(invalid)}`;
    }
    damagedAddress = false;
    const theirs = graphql.executeSync({ schema, document, rootValue, operationName: request.operationName,
                                         variableValues: request.variables });
    if (!("data" in theirs) || /^Schema is not configured/.test(theirs.errors?.[0].message)) {
        tally.badRequest++;
        return "data" in ours && `accepted, though: ${theirs.errors[0].message}`;
    }
    tally[theirs.errors ? "fieldErrors" : "answered"]++;
    // We refuse a subscription beside the operation that is run, and a null for @skip or @include before running.
    if (!("data" in ours))
        return !/no operations of this kind|@\w+ is given a null/.test(ours.errors[0].message) && "refused";
    // For an argument that is null, we point at its field.
    const place = error => [error.path, /^(the a|A)rgument /.test(error.message) || error.locations[0]];
    const shape = reply => JSON.stringify([reply.data, reply.errors?.map(place)]);
    return COMPARABLE.test(request.query) && !damagedAddress && shape(ours) !== shape(theirs) &&
        `should be ${JSON.stringify(theirs)}`;
}

async function main() {
    const options = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true,
                      inputValueDeprecation: true };
    const schema = graphql.buildClientSchema((await send({ query: graphql.getIntrospectionQuery(options) })).data);
    graphql.assertValidSchema(schema);
    const next = generator(schema, 2026);
    const tally = { unparsed: 0, invalid: 0, badRequest: 0, fieldErrors: 0, answered: 0 };
    const differences = [];
    for (let sent = 0; sent < count; sent += 8) {
        await Promise.all(Array.from({ length: 8 }, next).map(async request => {
            const ours = await send(request);
            const why = difference(schema, request, ours, tally);
            if (why) differences.push({ why, request, ours });
        }));
    }
    console.log(JSON.stringify({
        tally, differences, introspected: graphql.printSchema(schema),
        written: graphql.printSchema(graphql.buildSchema(fs.readFileSync(schemaFile, "utf8"))),
    }));
}

main();
