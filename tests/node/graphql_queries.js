// Seeded GraphQL requests for a schema. Each choice is usually a right one, and now and then a wrong one.
const graphql = require("graphql");

const ODD_VALUES = ["null", "1", "-0", "2147483648", "1.5", "1e3", "true", "OBJECT", "[]", "[null]", "[[]]", "{}",
                    "{a: 1}", '"Entity"', '"\\ud83d\\ude00"', '"\\ud83d"', '"\\u{1F600}"', '"\\q"',
                    "01", "1.", "$nobody"];
const ODD_TYPES = ["String", "String!", "[String]", "[String!]", "[[String!]]!", "Int", "ID!", "Boolean", "Entity",
                   "Float", "__TypeKind"];
const ODD_JSON = [null, 1, 1.5, 2 ** 31, "text", "OBJECT", true, [], [null], [["a"]], {}];
const NOISE = ["{", "}", "(", ")", "[", "!", "$", "@", ":", "...", "..", "=", '"', '"""', "#", "\n", "\r\n", ",",
               "\ufeff", "on", "query", "fragment", "'", "?", "type A {a: Int}", '"about"'];

function generator(schema, seed) {
    const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    const chance = odds => random() < odds;
    const pick = items => items[Math.floor(random() * items.length)];
    const some = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);
    let errorRate, fragments, variables, given, serial;
    const errs = () => chance(errorRate);

    function plain(type) {
        const bare = graphql.getNullableType(type);
        if (graphql.isListType(bare)) return chance(0.2) ? plain(bare.ofType) : some(3, () => plain(bare.ofType));
        if (bare.name === "String")
            return chance(0.9) ? `https://a.example/${pick([1, 2, 3])}` : pick(["Viewer", "Int"]);
        return bare.name === "Int" ? pick([1, 5]) : chance(0.5);
    }

    function written(value) {
        if (typeof value !== "string") return JSON.stringify(value);
        return pick([`"${value}"`, `"${value}"`, `"""\n  ${value}\r\n """`, `"${value.replace("t", "\\u0074")}"`]);
    }

    function variable(type) {
        if (variables.length && errs()) return pick(variables).split(":")[0];
        const name = `v${serial++}`, hasDefault = chance(0.3);
        const declared = errs() ? pick(ODD_TYPES) : hasDefault && chance(0.7) ? graphql.getNullableType(type) : type;
        const fallback = hasDefault ? ` = ${errs() ? pick(ODD_VALUES) : written(plain(type))}` : "";
        variables.push(`$${name}: ${declared}${fallback}`);
        if (hasDefault ? chance(0.5) : !errs()) given[name] = chance(errorRate * 15) ? pick(ODD_JSON) : plain(type);
        return `$${name}`;
    }

    function literal(type) {
        if (errs()) return pick(ODD_VALUES);
        if (chance(0.3)) return variable(type);
        const bare = graphql.getNullableType(type);
        return graphql.isListType(bare) && chance(0.7) ? `[${some(3, () => literal(bare.ofType))}]` :
            written(plain(type));
    }

    function argumentsFor(defined) {
        const list = defined.filter(each => graphql.isRequiredArgument(each) ? !errs() : chance(0.5))
            .map(each => `${each.name}: ${literal(each.type)}`);
        if (errs()) list.push(pick([...list, "other: 1"]));
        return list.length ? `(${chance(0.5) ? list.reverse() : list})` : "";
    }

    function directives(odds) {
        if (!chance(odds)) return "";
        const directive = errs() ? pick([...schema.getDirectives(), { name: "other", args: [] }]) :
            schema.getDirective(pick(["skip", "include"]));
        return ` @${directive.name}${argumentsFor(directive.args)}${directives(0.1)}`;
    }

    function field(type, depth) {
        const root = type === schema.getQueryType() || errs();
        const meta = [graphql.TypeNameMetaFieldDef,
                      ...root ? [graphql.SchemaMetaFieldDef, graphql.TypeMetaFieldDef] : []];
        const all = [...Object.values((errs() ? schema.getType("Entity") : type).getFields()), ...meta].filter(each =>
            each.name !== "like" && !(each.name === "mostLiked" && /mostLiked/.test(given.reported)) &&
            (depth < 7 || graphql.isLeafType(graphql.getNamedType(each.type))));
        const chosen = pick(all), inner = graphql.getNamedType(chosen.type);
        if (chosen.name === "mostLiked") given.reported = chosen.name; // the service takes only one
        const alias = chance(0.1) ? pick(["a: ", "url: "]) : chosen.args.length && chance(0.8) ? `k${serial++}: ` : "";
        const below = graphql.isObjectType(inner) ? !errs() && selections(inner, depth + 1) : errs() && "{ url }";
        return `${alias}${chosen.name}${argumentsFor(chosen.args)}${directives(0.15)} ${below || ""}`;
    }

    const condition = type => errs() ? pick(["Viewer", "Query", "String", "Nothing"]) : type.name;

    function spread(type, depth) {
        const earlier = fragments.filter(each => errs() || (each.type === type && each.text));
        if (earlier.length && chance(0.5)) return `...${pick(earlier).name}`;
        const fragment = { name: `F${errs() ? 0 : fragments.length}`, type };
        fragments.push(fragment);
        fragment.text = `fragment ${fragment.name} on ${condition(type)}${directives(errorRate)} ` +
            selections(type, depth + 1);
        return errs() ? pick(["__typename", "...Missing"]) : `...${fragment.name}${directives(0.15)}`;
    }

    function selections(type, depth) {
        return `{ ${some(depth < 3 ? 3 : 2, () => {
            if (depth > 4 || chance(0.8)) return field(type, depth);
            if (chance(0.6)) return spread(type, depth);
            return `... ${chance(0.6) ? `on ${condition(type)}` : ""}${directives(0.3)} ${selections(type, depth + 1)}`;
        }).join(pick([" ", ", ", "\n", " # a remark\r"]))} }`;
    }

    function operation(name) {
        const kind = errs() ? "subscription" : chance(0.1) ? "mutation" : "query";
        variables = errs() ? ["$unused: Int"] : [];
        const body = selections(kind === "mutation" ? schema.getMutationType() : schema.getQueryType(), 0);
        const marks = directives(errorRate);
        if (variables.length && errs()) variables.push(pick(variables));
        const head = `${kind} ${name}${variables.length ? `(${variables})` : ""}${marks}`;
        return `${head === "query " && chance(0.5) ? "" : head} ${body}`;
    }

    return () => {
        [errorRate, fragments, given, serial] = [pick([0, 0.005, 0.02, 0.05]), [], {}, 0];
        const names = chance(0.85) ? [pick(["", "A"])] : ["A", errs() ? pick(["A", ""]) : "B"];
        let query = [...names.map(operation), ...fragments.map(each => each.text)].join("\n");
        if (chance(0.12)) {
            const at = Math.floor(random() * query.length);
            query = query.slice(0, at) + (chance(0.6) ? pick(NOISE) : "") + query.slice(at + pick([0, 1, 3]));
        }
        return { query, variables: given, operationName: errs() ? pick([null, "C"]) : pick(names) || null };
    };
}

module.exports = { generator };
