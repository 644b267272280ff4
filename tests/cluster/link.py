"""A network link on loopback that can be cut and mended.

A cut is silent, as a real one is: every packet is dropped, so nothing is refused, closed or acknowledged. A filter on
the link's own sockets does that, which takes no privilege."""
import contextlib
import ctypes
import socket
import struct
import threading

from conf.stack import net

FAR_SIDE = "127.0.0.2"  # where a server sees such a connection come from
LOOK_EVERY = 0.05
SO_ATTACH_FILTER, SO_DETACH_FILTER = 26, 27
KEEP_NOTHING = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))  # the BPF program "return 0"


class Link:
    def __init__(self):
        self._lock = threading.Lock()
        self._sockets = set()
        self._ports = {}
        self._is_cut = False
        self._ended = threading.Event()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ended.set()
        with self._lock:
            for each in self._sockets:
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def to(self, port):
        """The port at which `port` is reached across the link."""
        if port not in self._ports:
            listener = socket.create_server((net.HOST, net.free_port()))
            listener.settimeout(LOOK_EVERY)
            self._ports[port] = listener.getsockname()[1]
            self._adopt(listener)
            threading.Thread(target=self._accept, args=(listener, port), daemon=True).start()
        return self._ports[port]

    def cut(self):
        self._change(True)

    def mend(self):
        self._change(False)

    def _change(self, is_cut):
        with self._lock:
            self._is_cut = is_cut
            for each in self._sockets:
                self._filter(each)

    def _filter(self, end):
        if self._is_cut:
            end.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(KEEP_NOTHING)))
        else:
            with contextlib.suppress(FileNotFoundError):  # it had none
                end.setsockopt(socket.SOL_SOCKET, SO_DETACH_FILTER, 0)

    def _adopt(self, end):
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with self._lock:
            self._sockets.add(end)
            self._filter(end)

    @contextlib.contextmanager
    def _closing(self, end):
        with end, contextlib.suppress(OSError):
            try:
                yield end
            finally:
                with self._lock:
                    self._sockets.discard(end)

    def _accept(self, listener, port):
        """It refuses connections while the server does, since libpq tries no further host after one that hangs up."""
        with self._closing(listener):
            while not self._ended.is_set():
                if self._is_cut or net.port_problem(port):
                    listener.listen(256)
                    with contextlib.suppress(OSError):
                        threading.Thread(target=self._join, args=(listener.accept()[0], port), daemon=True).start()
                    continue
                if listener.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                    listener.shutdown(socket.SHUT_RDWR)  # it keeps its port
                self._ended.wait(LOOK_EVERY)

    def _join(self, near, port):
        with self._closing(near), self._closing(socket.socket()) as far:
            self._adopt(near)
            far.bind((FAR_SIDE, 0))
            far.connect((net.HOST, port))
            self._adopt(far)
            back = threading.Thread(target=self._carry, args=(far, near), daemon=True)
            back.start()
            self._carry(near, far)
            back.join()

    @staticmethod
    def _carry(source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
