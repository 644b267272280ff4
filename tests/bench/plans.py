"""The plan of every query in sql/queries, as the programs would have it: none may read a large table through."""
import contextlib
import re
import subprocess
from collections.abc import Iterator

import psycopg2

from conf.stack import CHECKOUT
from tests.bench import measure
from tests.support.stack import Stack

QUERIES = CHECKOUT / "sql/queries"
LARGE = 5000  # rows
TYPES = {"bool": "bool", "int": "int8", "id": "int8", "text": "text", "bytes": "bytea", "real": "float8",
         "time": "timestamptz", "fingerprint": "uuid", "texts": "text[]", "ints": "int8[]",
         "keys": "uuid[]", "times": "timestamptz[]", "bools": "bool[]", "blobs": "bytea[]"}

FIRST_COLUMNS = """SELECT indexrelid::regclass::text, indrelid::regclass::text, attname FROM pg_index
                   JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] WHERE indnkeyatts > 1"""

# Where the types are not to be seen in the call.
STATED = {
    "counter_add": "texts ints", "counter_list": "texts", "limit_publisher": "id text",
    "report_articles": "text id id fingerprint int int",
    "link_offer": "id id keys ints ints texts times texts texts keys",
    "intake_store": "id ints ints bools times ints ints ints keys keys" + " texts" * 16 + " keys keys keys",
    "subscriber_import": "keys texts texts texts texts blobs texts texts texts texts bools bools ints ints ints ints "
                         "times texts",
}
ALLOWED = {"picture_evict": "adds up the pictures, whose number pictures.budget bounds",
           "restore_has_data": "stops at the first row", "view_names": "likewise", "session_probe": "has LIMIT 0",
           "gauge_sources": "counts all sources", "trouble_review": "judges all sources",
           "rule_read_again": "an operator's change to all sources", "takedown_block": "likewise",
           "takedown_lift": "likewise", "overview": "counts all sources", "report_publishers": "searches all names",
           "story_publisher_count": "counts all publishers", "overview_unseen": "counts all sources"}


def output_of(stack: Stack, program: str, *arguments: str) -> str:
    return subprocess.run([stack.build / program, *arguments], capture_output=True, text=True, check=True).stdout


def arguments_at(code: str) -> Iterator[str]:
    """Of the call whose opening bracket has just been read."""
    depth, start = 0, 0
    for at, char in enumerate(code):
        depth += (char in "([{") - (char in ")]}")
        if depth < 0 or (depth == 0 and char == ","):
            yield code[start:at].strip()
            start = at + 1
        if depth < 0:
            return


def type_of(argument: str, before: str) -> str:
    """As far as the C says; PostgreSQL infers the rest."""
    if array := re.match(r"db_array_value\(&(?:\w+(?:\.|->))?(\w+)\)", argument):
        made = re.findall(rf"\b{array[1]} = db_array_make\([^,]+, DB_(\w+)\)", before)
        return TYPES[made[-1].lower()] + "[]" if made else "unknown"
    value = re.search(rf"\bdb_({'|'.join(TYPES)})\(", argument)
    return TYPES[value[1]] if value else "unknown"


def parameter_types() -> dict[str, list[str]]:
    types = {}
    for path in [*CHECKOUT.glob("app/**/*.[ch]"), *CHECKOUT.glob("jobs/**/*.[ch]")]:
        code = path.read_text()
        for call in re.finditer(r"\bSQL_(\w+)(?: : SQL_(\w+))?,\s*DB_ARGS\(", code):
            for name in filter(None, call.groups()):
                types[name.lower()] = [type_of(one, code[:call.start()]) for one in arguments_at(code[call.end():])]
    return types | {name: [TYPES[word] for word in words.split()] for name, words in STATED.items()}


def blind_lookups(node: dict, indexes: dict[str, tuple[str, str]]) -> Iterator[str]:
    """The tables that are searched by a later column of an index, which reads all of the index each time."""
    if "Index Cond" in node and node["Index Name"] in indexes:
        table, first_column = indexes[node["Index Name"]]
        if not re.search(rf"(?<![\w.]){first_column}\b", node["Index Cond"]):
            yield table
    for child in node.get("Plans", []):
        yield from blind_lookups(child, indexes)


def scans(node: dict, limited: bool = False) -> Iterator[str]:
    """The tables that are read with no condition on an index, and no limit to stop the reading."""
    kind = node["Node Type"]
    if kind.endswith("Scan") and "Relation Name" in node and not limited:
        if not {"Index Cond", "Recheck Cond", "TID Cond"} & set(node):
            yield node["Relation Name"]
    limited = kind == "Limit" or (limited and kind not in ("Sort", "Aggregate", "Hash"))
    for child in node.get("Plans", []):
        yield from scans(child, limited and child["Parent Relationship"] != "Inner")


def plan_of(cursor: psycopg2.extensions.cursor, query: str, types: list[str]) -> dict:
    def listed(items: list[str]) -> str:
        return f"({', '.join(items)})" if items else ""

    count = max([len(types), *map(int, re.findall(r"\$(\d+)", query))])
    cursor.execute(f"DEALLOCATE ALL; PREPARE it {listed(types)} AS {query}")
    cursor.execute(f"EXPLAIN (FORMAT JSON) EXECUTE it {listed(['NULL'] * count)}")
    return cursor.fetchone()[0][0]["Plan"]


def check(stack: Stack) -> None:
    large = {name for name, in stack.sql("SELECT relname FROM pg_class WHERE reltuples > %s", (LARGE,))}
    indexes = {name: (table, column) for name, table, column in stack.sql(FIRST_COLUMNS)}
    types, scanned = parameter_types(), {}
    with contextlib.closing(stack.connect()) as connection, connection.cursor() as cursor:
        cursor.execute((QUERIES / "session_setup.sql").read_text())
        blind = plan_of(cursor, "SELECT FROM placement WHERE published_at = $1", ["timestamptz"])
        assert "placement" in {*blind_lookups(blind, indexes)}, blind  # or the check below could not fail
        for path in sorted(QUERIES.glob("*.sql")):
            query = re.sub("--.*", "", path.read_text()).strip().rstrip(";")
            if ";" not in query and re.match(r"[\s(]*(SELECT|WITH|INSERT|UPDATE|DELETE)", query):  # others have no plan
                plan = plan_of(cursor, query, types.get(path.stem, []))
                scanned[path.stem] = large & {*blind_lookups(plan, indexes),
                                              *([] if path.stem in ALLOWED else scans(plan))}
    wrong = [f"{name} reads {', '.join(tables)}" for name, tables in scanned.items() if tables]
    measure.report(f"of {len(scanned)} plans, those that read a large table through", len(wrong), "; ".join(wrong),
                   at_most=0)
