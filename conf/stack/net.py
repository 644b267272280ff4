"""Loopback ports and unix sockets."""
import errno
import http.client
import pathlib
import random
import socket

from conf.stack import StackError

HOST = "127.0.0.1"
QUIET_PORTS = range(20000, 32000)  # below those that the kernel lends to outgoing connections


def port_problem(port: int) -> str | None:
    """Why the port cannot be listened on, to follow its number in a sentence."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            return "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
    return None


def free_port() -> int:
    for port in random.SystemRandom().sample(QUIET_PORTS, 100):
        if not port_problem(port):
            return port
    raise StackError(f"Found no free port on {HOST}.")


def socket_answers(path: pathlib.Path, question: bytes = b"", answer: bytes = b"") -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(2)
        try:
            client.connect(str(path))
            client.sendall(question)
            return not answer or client.recv(256).startswith(answer)
        except OSError:
            return False


def http_get(port: int, path: str) -> tuple[int, bytes]:
    """The status, which is 0 if there was no reply, and the body."""
    connection = http.client.HTTPConnection(HOST, port, timeout=5)
    try:
        connection.request("GET", path)
        reply = connection.getresponse()
        return reply.status, reply.read()
    except (OSError, http.client.HTTPException):
        return 0, b""
    finally:
        connection.close()
