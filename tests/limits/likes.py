"""The cases for the Like service."""
from tests.limits.table import Refusal, limit, padded
from tests.support.likes import Voter, jwt, post

PAGE = "https://courier.example/ferry"


def ask(site, query, variables=None, token=None):
    reply = post(site.port, query, variables, token)
    if errors := reply.json().get("errors"):
        raise Refusal(errors[0]["extensions"]["code"] if reply.status == 200 else reply.status, errors[0]["message"])
    return reply.json()["data"]


def aliased(count, field):
    return " ".join(f"a{number}: {field}" for number in range(count))


def urls(count):
    return [f"{PAGE}/{number}" for number in range(count)]


@limit("A GraphQL query", "longer than 256 KB", times=3)
def query(n, site):
    ask(site, padded("{ __typename } #", n))


@limit("A query's tokens", "more than 15000 tokens", slack=20, times=4)
def tokens(n, site):
    ask(site, "{" + "__typename @skip(if: false) " * (n // 8) + "}")


@limit("Nested brackets", "more than 64 deep")
def brackets(n, site):
    ask(site, "{" + "...{" * (n - 1) + "__typename" + "}" * n)


@limit("Nested fields", "more than 20 deep", times=3)
def fields(n, site):
    ask(site, '{ __type(name: "Query") {' + "ofType {" * (n - 2) + "name" + "}" * n)


@limit("Nested lists of members in introspection", "more than 2 lists", times=4)
def members(n, site):
    ask(site, '{ __type(name: "Query") {' + "fields { type {" * n + "name" + "}" * (2 * n + 2))


@limit("Selections and list items, with fragments written out", "more than 5000 selections", slack=250, times=50)
def expansion(n, site):
    ask(site, "{" + aliased(n // 250, '__type(name: "Query") { ...F }') + "} fragment F on __Type {"
        + "name " * 248 + "}")


@limit("Values in variables", "more than 10000 values", slack=2, times=20)
def values(n, site):
    ask(site, "query($urls: [String!]!) { __typename entities(urls: $urls) @skip(if: true) { url } }",
        {"urls": [""] * n})


@limit("Addresses in a request", "more than 200 addresses", times=20)
def addresses(n, site):
    found = ask(site, "query($urls: [String!]!) { entities(urls: $urls) { likes } }", {"urls": urls(n)})
    assert len(found["entities"]) == n


@limit("Mutations in a request", "more than 10 mutations", times=19)
def mutations(n, site):
    ask(site, "mutation {" + aliased(n, f'like(url: "{PAGE}") {{ likes }}') + "}", token=Voter(site.port).token)


@limit("`mostLiked` in a request", "more than one mostLiked")
def rankings(n, site):
    ask(site, "{" + aliased(n, "mostLiked { likes }") + "}", token=partner_token(site, scope="reports"))


@limit("Entities from `mostLiked`", "1 to 1000")
def ranked(n, site):
    ask(site, f"{{ mostLiked(first: {n}) {{ likes }} }}", token=partner_token(site, scope="reports"))


@limit("Values in a reply", "more than 20000 values", slack=400, times=20)
def reply_values(n, site):
    ask(site, "query($urls: [String!]!) { entities(urls: $urls) {" + aliased(n // 200 - 1, "likes") + "} }",
        {"urls": urls(200)})


@limit("A reply's size", "longer than 2 MB", slack=50000, times=20)
def reply_size(n, site):
    ask(site, "query($urls: [String!]!) { entities(urls: $urls) {" + "a" * (n // 200) + ": likes } }",
        {"urls": urls(200)})


@limit("A liked address", "at most 4096 bytes")
def address(n, site):
    ask(site, "query($url: String!) { entity(url: $url) { likes } }", {"url": padded(PAGE, n)})


def partner_token(site, **claims):
    site.reset()
    [partner] = site.ask("likes", "partner", "add", "courier", "https://courier.example")
    site.likes.stop()  # so that it need not be waited for to hear of the partner
    site.likes.start()
    return jwt(partner["secret"], iss="courier", sub="ann", **claims)


@limit("A partner's JWT", "longer than 4096 bytes", slack=10, times=2)
def token(n, site):
    size = min(n, 7500)  # lighttpd itself refuses 8 KiB of headers
    bare = len(jwt("", iss="courier", sub="ann", pad=""))
    assert ask(site, "{ viewer { signedIn } }", token=partner_token(site, pad="x" * ((size - bare) * 3 // 4)))["viewer"]


@limit("New voters from one client", "more than 10 new voters a minute", slack=None)
def voters(n, rated_site):
    rated_site.forget_shared()
    for _ in range(n):
        ask(rated_site, "mutation { createViewer { id } }")


@limit("Votes from one client", "more than 120 votes a minute", slack=None)
def votes(n, rated_site):
    rated_site.forget_shared()
    voter = Voter(rated_site.port)
    for _ in range(n // 10):
        ask(rated_site, "mutation {" + aliased(10, f'like(url: "{PAGE}") {{ likes }}') + "}", token=voter.token)


@limit("A partner's origins", "at most 200 origins", times=10)
def origins(n, site):
    site.ask("likes", "partner", "add", f"partner{n}", *(f"https://{number}.example" for number in range(n)))
