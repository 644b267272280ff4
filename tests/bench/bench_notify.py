"""Sending: the gateway beside a plain INSERT, Web Push beside bare ECDH, mail beside smtp-source, and /feed meanwhile.

RECIPIENTS=10000000 changes the gateway's audience, and PARTS=gateway,push,mail chooses among them.
"""
import base64
import contextlib
import os
import pathlib
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence

from conf.stack import net
from tests.bench import measure
from tests.bench.load import Load
from tests.support import articles
from tests.support.providers import SECRET, create, show
from tests.support.sources import variables, wait_until
from tests.support.stack import BUILD, Stack, http_request

RECIPIENTS = int(os.environ.get("RECIPIENTS", 1_000_000))
ROUNDS = int(os.environ.get("ROUNDS", 3))
PUSHES = MAILS = 10_000
WORDS = {"title": "{{name|Reader}}, the ferry is back", "body": "The harbour ferry sails again from noon today. " * 3}
PUSH_KEYS = base64.urlsafe_b64decode(
    "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4=")
POSTFIX = BUILD / "postfix"


@contextlib.contextmanager
def running(command: Sequence[object], **options: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def fill(stack: Stack, count: int, kind: str, address: str, keys: bytes | None = None) -> None:
    stack.sql("TRUNCATE subscriber RESTART IDENTITY")
    stack.sql("INSERT INTO subscriber (key, kind, state, address, push_keys, fields) "
              "SELECT lpad(to_hex(n), 32, '0')::uuid, %s, 'active', format(%s, n), %s, ARRAY['name=Reader ' || n] "
              "FROM generate_series(1, %s) AS n", (kind, address, keys, count))
    stack.sql("VACUUM ANALYZE subscriber")


def cpu_seconds(process: subprocess.Popen) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


def check_sent(stack: Stack, campaign: str, count: int) -> None:
    shown = show(stack, campaign)
    assert shown["sent"] == shown["total"] == count, shown


def plain_insert(stack: Stack) -> float:
    stack.sql("CREATE TABLE plain (campaign bigint, subscriber bigint, PRIMARY KEY (campaign, subscriber))")
    taken = measure.seconds(lambda: stack.sql("INSERT INTO plain SELECT 1, id FROM subscriber"))
    stack.sql("DROP TABLE plain")
    return taken


def gateway(stack: Stack, port: int) -> None:
    stack.env |= variables(gateway_url=f"http://{net.HOST}:{port}/send", gateway_secret=SECRET)
    fill(stack, RECIPIENTS, "email", "reader%s@example.org")
    peaks = {"sender": 0.0, "sender's PostgreSQL backend, less shared buffers": 0.0}

    def send() -> float:
        before, began = int(http_request(port, "/").body), time.perf_counter()
        campaign = create(stack, "gateway", **WORDS)
        sender = stack.popen("send")
        backends: list[tuple[int]] = []
        while sender.poll() is None:
            backends = backends or stack.sql("SELECT pid FROM pg_stat_activity WHERE query LIKE '%batch%' "
                                             "AND pid <> pg_backend_pid() AND backend_type = 'client backend'")
            with contextlib.suppress(OSError, StopIteration):  # it has just ended
                sizes = [measure.megabytes(sender.pid, "VmHWM"),
                         *(measure.megabytes(pid, "RssAnon") for pid, in backends)]
                peaks.update({name: max(peaks[name], size) for name, size in zip(peaks, sizes)})
            time.sleep(0.05)
        taken = time.perf_counter() - began
        check_sent(stack, campaign, RECIPIENTS)
        assert int(http_request(port, "/").body) - before == RECIPIENTS
        return taken

    times = measure.interleave({"send": send, "insert": lambda: plain_insert(stack)}, ROUNDS)
    measure.report(f"{RECIPIENTS:,} recipients by the gateway, in plain INSERTs", times["send"] / times["insert"],
                   f"{times['send']:.1f} s against {times['insert']:.1f} s", at_most=6)
    for name, size in peaks.items():
        measure.report(f"MB of the {name}", size, at_most=50)
    feed_meanwhile(stack)


def feed_meanwhile(stack: Stack) -> None:
    articles.add_many(stack, [{"age": age} for age in range(100)])
    campaigns = [create(stack, "gateway", **WORDS) for _ in range(3)]
    senders = [stack.popen("send") for _ in range(2)]
    load = Load(stack.port, ["/feed"], seconds=4)
    rate = load()
    assert all(sender.poll() is None for sender in senders), "the campaign ended before the load did"
    for campaign in campaigns:
        stack.cli("campaign", "cancel", campaign, check=False)
    for sender in senders:
        sender.wait()
    measure.report("/feed during a campaign, p99 in ms", load.worst_p99_ms, f"{rate:,.0f} requests/s", at_most=200)
    measure.report("/feed during a campaign, failed requests", load.errors, at_most=0)


def push(stack: Stack, port: int) -> None:
    fill(stack, PUSHES, "webpush", f"http://{net.HOST}:{port}/push/%s", PUSH_KEYS + bytes(16))

    def send() -> float:
        campaign = create(stack, "webpush", **WORDS)
        spent = cpu_seconds(stack.popen("send", env=variables(notify_push_rate=0)))
        check_sent(stack, campaign, PUSHES)
        return PUSHES / spent

    rates = measure.interleave({"send": send, "bare": lambda: PUSHES / cpu_seconds(
        subprocess.Popen([BUILD / "bench/notify_ecdh", str(PUSHES)]))}, ROUNDS)
    measure.report("Web Push over plain HTTP, against key generation and ECDH", rates["send"] / rates["bare"],
                   f"{rates['send']:,.0f} against {rates['bare']:,.0f} a CPU second", at_least=0.5)


def postfix_tools() -> tuple[pathlib.Path, dict[str, str]]:
    """Unpacked, since installing the package would displace the machine's own mail server."""
    if not (POSTFIX / "usr/sbin/smtp-sink").exists():
        POSTFIX.mkdir(exist_ok=True)
        subprocess.run("apt-get -qq download postfix && dpkg -x postfix_*.deb .", shell=True, check=True, cwd=POSTFIX)
    return POSTFIX / "usr/sbin", {"LD_LIBRARY_PATH": str(POSTFIX / "usr/lib/postfix")}


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((net.HOST, port)) == 0


def mail(stack: Stack, _: int) -> None:
    tools, env = postfix_tools()
    port = net.free_port()
    address = f"{net.HOST}:{port}"
    stack.env |= variables(mail_url=f"smtp://{address}", mail_from="news@courier.example", notify_mail_rate=0)
    fill(stack, MAILS, "email", "reader%s@example.org")

    def send() -> float:
        campaign = create(stack, "email", **WORDS)
        taken = measure.seconds(lambda: stack.cli("send"))
        check_sent(stack, campaign, MAILS)
        return MAILS / taken

    def source(*options: str) -> float:
        """As many connections as ours, and mails of about the size."""
        command = [tools / "smtp-source", *options, "-s", "8", "-l", "2200", "-m", str(MAILS),
                   "-M", "localhost", address]
        return MAILS / measure.seconds(lambda: subprocess.run(command, env=env, check=True))

    with running([tools / "smtp-sink", *(["-u", "nobody"] if os.getuid() == 0 else []), address, 128], env=env):
        wait_until(lambda: is_listening(port))
        rates = measure.interleave({"send": send, "kept": lambda: source("-d"), "usual": source}, ROUNDS)
    measure.report("mail, against smtp-source keeping its connections", rates["send"] / rates["kept"],
                   f"{rates['send']:,.0f} against {rates['kept']:,.0f} a second", at_least=0.7)
    measure.report("mail, against smtp-source connecting for each mail", rates["send"] / rates["usual"],
                   f"against {rates['usual']:,.0f} a second")


def run() -> None:
    with Stack() as stack, running([BUILD / "bench/notify_sink"]) as sink:
        port = int(sink.stdout.readline())
        for part in gateway, push, mail:
            if part.__name__ in os.environ.get("PARTS", part.__name__):
                part(stack, port)
