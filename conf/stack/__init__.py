"""The private stack: PostgreSQL, Redis, memcached, lighttpd and our programs, all kept under one folder."""
import pathlib

CHECKOUT = pathlib.Path(__file__).resolve().parents[2]


class StackError(Exception):
    """A failure whose message is all that the operator needs."""
