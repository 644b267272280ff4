// Checks each {schema, value} against an OpenAPI document's schemas, and gives a line for each that fails.
const Ajv = require("ajv/dist/2020");

const { components, cases } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const ajv = new Ajv({
    formats: { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/, "uri-reference": /^(https?:\/\/|\/)\S*$/ },
    keywords: ["components"],
});

// The document lets a reply gain members. Here one that it does not describe is a fault.
function closed(schema) {
    if (Array.isArray(schema)) return schema.map(closed);
    if (schema === null || typeof schema !== "object") return schema;
    const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
    return schema.type === "object" && schema.properties ? { ...copy, additionalProperties: false } : copy;
}

const compiled = new Map();
const faults = [];
for (const { name, schema, value } of cases) {
    const key = JSON.stringify(schema);
    if (!compiled.has(key)) compiled.set(key, ajv.compile(closed({ ...schema, components })));
    const validate = compiled.get(key);
    if (!validate(value)) {
        faults.push(`${name}: ${JSON.stringify(validate.errors)} in ${JSON.stringify(value).slice(0, 600)}`);
    }
}
console.log(JSON.stringify(faults));
