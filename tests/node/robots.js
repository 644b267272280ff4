// [[robots.txt, [path, ...]], ...] to "allow DELAY" or "deny DELAY" for each path, by robots-parser.
const fs = require("fs");
const parse = require("robots-parser");

const SITE = "https://example.org";
const AGENT = "Tidings/1.0";

const answers = JSON.parse(fs.readFileSync(0, "utf8")).flatMap(([text, paths]) => {
    const robots = parse(`${SITE}/robots.txt`, text);
    const delay = robots.getCrawlDelay(AGENT) || 0;
    return paths.map((path) => `${robots.isAllowed(SITE + path, AGENT) ? "allow" : "deny"} ${delay}`);
});
process.stdout.write(JSON.stringify(answers));
