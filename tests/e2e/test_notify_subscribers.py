"""Importing, exporting and erasing subscribers."""
import csv
import io

import pytest

from tests.support.providers import Gateway, addresses, create, subscribe

PEOPLE = [("zoe@example.org", ["first_name=Zoë", "note=a, b; \"c\" d"]),
          ("Bo@xn--bcher-kva.example", ["first_name=Bo"])]
TABLE = [["E-mail Address", "First Name", "note"], ["zoe@example.org", "Zoë", 'a, b; "c"\nd'], [],
         [" Bo <Bo@Bücher.example> ", "Bo", ""]]


def as_csv(rows, **style):
    text = io.StringIO()
    csv.writer(text, **style).writerows(rows)
    return text.getvalue()


def stored(site):
    return site.sql("SELECT address, fields FROM subscriber ORDER BY id")


def test_a_table_is_read_however_it_was_saved(site, tmp_path):
    forms = [as_csv(TABLE).encode("utf-8-sig"), as_csv(TABLE, delimiter="\t").encode("utf-16"),
             as_csv(TABLE, delimiter=";", lineterminator="\r", quoting=csv.QUOTE_ALL).encode("cp1252"),
             as_csv([["Our readers"], [], *TABLE[:2], TABLE[0], *TABLE[2:]]).encode("utf-16-be")]
    for form in forms:
        site.sql("TRUNCATE subscriber")
        (tmp_path / "list.csv").write_bytes(form)
        assert site.cli("subscriber", "import", tmp_path / "list.csv").stderr == "" and stored(site) == PEOPLE
    assert site.sql("SELECT DISTINCT agreed_via, agreed_at IS NOT NULL FROM subscriber") == [
        ("import of list.csv", True)]


def test_lines_are_counted_through_a_file_of_many_pieces(site, tmp_path):
    rows = [["email", "note"], *([address, "čaj 😀\r\n" * 9] for address in addresses(6000)), ["nobody", ""]]
    (tmp_path / "list.csv").write_bytes(as_csv(rows).encode("utf-16"))
    done = site.cli("subscriber", "import", tmp_path / "list.csv")
    assert 'line 60002: "nobody" is not a mail address' in done.stderr
    assert site.sql("SELECT fields, count(*) FROM subscriber GROUP BY 1") == [
        (["note=" + " ".join(["čaj 😀"] * 9)], 6000)]


@pytest.mark.parametrize("text, cause", [("name,town\nAnn,Brno\n", "--email-column"),
                                         ("PK\3\4", "save the sheet as CSV"),
                                         ("email,Name,name\n", "both called name"), ("email\nx\n", "no row"),
                                         ("email\n" + "x" * 2_000_000, "longer than")], ids=range(5))
def test_a_file_that_cannot_be_read_says_why(stack, text, cause):
    done = stack.cli("subscriber", "import", "-", stdin=text, check=False)
    assert done.returncode == 1 and cause in done.stderr


def test_bad_rows_are_named_and_the_rest_are_kept(site):
    done = site.cli("subscriber", "import", "-", stdin="email,region\na@x.org,North\nb@@x.org,\n,GB\nA@X.org,North\n"
                                                       "c@x.org>\x1b[2J,\nd@x.org,uk\n")
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == [f"- line {n}" for n in (2, 3, 4, 5, 6)]
    assert "\x1b" not in done.stderr and "Added 2 subscribers" in done.stdout and "3 bad rows" in done.stdout
    assert site.sql("SELECT fields, regions FROM subscriber ORDER BY id") == [
        (["region=North"], []), (["region=uk"], ["GB"])]


def test_an_import_brings_nobody_back(site):
    subscribe(site, [{"email": f"{name}@x.org", "name": name, "town": "Brno"} for name in ("stays", "left", "erased")])
    site.cli("subscriber", "leave", "left@x.org")
    site.cli("subscriber", "erase", "ERASED@x.org")
    again = [{"email": f"{name}@x.org", "name": "New"} for name in ("stays", "LEFT", "erased", "twice")]
    assert subscribe(site, [{"email": "twice@x.org", "status": "Unsubscribed"}, *again]) == {
        "added": 0, "updated": 1, "unchanged": 1, "kept_out": 3, "bad": 0}
    assert site.sql("SELECT address, fields FROM subscriber WHERE state = 'active'") == [
        ("stays@x.org", ["name=New", "town=Brno"])]


def test_an_export_has_no_formula_and_reads_back_the_same(site):
    subscribe(site, [{"email": "=ann@x.org", "name": '=HYPERLINK("x")', "regions": "GB,US-VT", "quiet_from": 22,
                      "quiet_to": 0, "timezone": "Europe/Prague", "daily_cap": 3, "agreed_at": "2025-05-01"},
                     {"email": "bob@x.org", "name": "@Bob, +1", "subscription": "left"}])
    before = site.cli_json("subscriber", "export", "--all")
    exported = site.cli("subscriber", "export", "--all").stdout
    assert not [cell for row in csv.reader(io.StringIO(exported)) for cell in row if cell.startswith(tuple("=+-@"))]
    assert "bob@" not in site.cli("subscriber", "export").stdout
    site.sql("TRUNCATE subscriber RESTART IDENTITY")
    site.cli("subscriber", "import", "-", stdin=exported)
    assert [person | {"ended_at": None} for person in site.cli_json("subscriber", "export", "--all")] == [
        person | {"ended_at": None} for person in before]


def test_dates_and_hours_are_read_as_spreadsheets_write_them(site):
    rows = [("14/03/2026", "7.0"), ("3/14/2026", "07:00"), ("14.03.2026", "7,00"), ("14 Mar 2026", "7:00:00"),
            ("3/4/2026", "7"), ("2026/03/14", "7:30")]
    text = "email;agreed_at;digest_hour\n" + "".join(f"r{n}@x.org;{';'.join(row)}\n" for n, row in enumerate(rows))
    remarks = site.cli("subscriber", "import", "-", stdin=text).stderr
    assert "line 6: agreed_at" in remarks and "could be two" in remarks and "line 7: digest_hour" in remarks
    assert site.sql("SELECT agreed_at = '2026-03-14Z', digest_hour FROM subscriber ORDER BY address") == [
        *[(True, 7)] * 4, (False, 7), (True, None)]


def test_one_person_is_shown_and_erased_everywhere(site):
    with Gateway() as gateway, pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "env", site.env | gateway.settings)
        subscribe(site, ["other@x.org", {"email": "quentin@x.org", "name": "Quentin"}])
        create(site, "gateway")
        create(site, "gateway", "--to", "quentin@x.org", title="For Quentin")
        site.cli("send")
    (person,) = site.cli_json("subscriber", "show", "quentin@x.org")
    assert person["fields"] == {"name": "Quentin"}
    assert sorted((sent["title"], sent["state"]) for sent in person["messages"]) == [
        ("Ferry is back", "sent"), ("For Quentin", "sent")]
    site.cli("subscriber", "erase", "quentin@x.org")
    everything = "".join(str(site.sql(f"SELECT it::text FROM {table} AS it")) for (table,) in
                         site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
    assert "other@x.org" in everything and "quentin" not in everything.lower()
