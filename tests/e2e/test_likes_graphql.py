"""The Like service's GraphQL, against other people's implementations, and at its limits."""
import json
import urllib.parse

import pytest

from conf.stack import CHECKOUT
from tests.support import node
from tests.support.likes import READ, Voter, data, error, post

URL = "https://courier.example/ferry"


def test_it_passes_the_audits_of_graphql_http(stack):
    results = node.ask("graphql_audit.js", {"url": f"{stack.url}/likes/graphql"})
    assert [result for result in results if result["status"] != "ok"] == []
    assert [sum(result["name"].startswith(word) for result in results) for word in ("MUST", "SHOULD")] == [13, 23]


def test_it_agrees_with_graphql_js(site):
    voter = Voter(site.port)
    result = node.ask("graphql_compare.js", {
        "url": f"{site.url}/likes/graphql", "count": 3000, "schemaFile": str(CHECKOUT / "app/likes/schema.graphql"),
        "token": voter.token, "viewer": {"id": voter.id, "token": voter.token, "signedIn": False}}, timeout=600)
    assert result["introspected"] == result["written"]
    assert sorted(result["differences"], key=lambda each: len(each["request"]["query"]))[:3] == []
    assert min(result["tally"].values()) > 50, result["tally"]


def test_get_takes_queries_and_refuses_mutations(site):
    def get(query, **variables):
        parameters = urllib.parse.urlencode({"query": query, "variables": json.dumps(variables)})
        return site.get(f"/likes/graphql?{parameters}")

    reply = get(READ, urls=[URL])
    assert data(reply) == {"entities": [{"likes": 0, "liked": False}]} and reply.headers["Cache-Control"] == "no-store"
    refusal = get("mutation { createViewer { id } }")
    assert "POST" in error(refusal, 405, "BAD_REQUEST") and refusal.headers["Allow"] == "POST"


def test_an_error_has_its_place_and_its_null_spreads(stack):
    reply = post(stack.port, '{\n  viewer { id }\n  é', headers={"Accept": "application/graphql-response+json"})
    assert reply.status == 400 and reply.json()["errors"][0]["locations"] == [{"line": 3, "column": 3}]
    answer = post(stack.port, 'query($n: String = "a") { __typename t: __type(name: $n) { name } }', {"n": None}).json()
    assert answer["data"] == {"__typename": "Query", "t": None} and answer["errors"][0]["path"] == ["t"]
    answer = post(stack.port, '{ __typename e: entity(url: "no") { url } }').json()
    assert answer["data"] is None and answer["errors"][0]["path"] == ["e"]


def many(count, text):
    return " ".join(text.replace("#", str(number)) for number in range(count))


def doubling(levels):
    steps = (f"fragment F{n} on __Type {{ a: ofType {{ ...F{n + 1} }} b: ofType {{ ...F{n + 1} }} }}"
             for n in range(levels))
    return f'{{ __type(name: "Query") {{ ...F0 }} }} {" ".join(steps)} fragment F{levels} on __Type {{ name }}'


LIMITS = {
    "256 KB": ("{ __typename }" + " " * 300_000, None),
    "15000 tokens": ("{ %s }" % many(16000, "a"), None),
    "nested more than 64": ("{ entities(urls: %s" % ("[" * 5000), None),
    "nested more than 20": ('{ __type(name: "Query") { %s name %s } }' % ("ofType {" * 19, "}" * 19), None),
    "5000 selections": (doubling(17), None),
    "2 lists": ("{ __schema { types { fields { type { fields { type { fields { name } } } } } } } }", None),
    "200 addresses": ("query($u: [String!]!) { %s }" % many(3, "a#: entities(urls: $u) { likes }"), {"u": [URL] * 67}),
    "10000 values": (READ, {"urls": [""] * 100_000}),
    "10 mutations": ("mutation { %s }" % many(11, "a#: createViewer { id }"), None),
    "one mostLiked": ("{ a: mostLiked { url } b: mostLiked { url } }", None),
    "20000 values": ("query($u: [String!]!) { entities(urls: $u) { %s } }" % many(101, "a#: likes"),
                     {"u": [URL] * 200}),
    "2 MB": ('{ entity(url: "%s/%s") { %s } }' % (URL, "x" * 4000, many(600, "a#: url")), None),
}


@pytest.mark.parametrize("words", LIMITS)
def test_a_limit_is_named(stack, words):
    reply = post(stack.port, *LIMITS[words])
    assert words in error(reply, 200, "LIMIT_EXCEEDED") and not reply.json().get("data")


def test_what_is_just_within_the_limits_is_answered(stack):
    assert len(data(post(stack.port, READ, {"urls": [f"{URL}/{n}" for n in range(200)]}))["entities"]) == 200
    chain = " ".join(f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(1400))
    assert data(post(stack.port, f"{{ ...F0 }} {chain} fragment F1400 on Query {{ __typename }}"))
    data(post(stack.port, '{ __type(name: "Query") { %s name %s } }' % ("ofType {" * 18, "}" * 18)))
