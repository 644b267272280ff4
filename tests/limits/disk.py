"""A small disk that a test can fill: a tmpfs, in the mount namespace that apart.sh makes."""
import ctypes
import errno
import os

import pytest

LIBC = ctypes.CDLL(None, use_errno=True)
MNT_DETACH = 2


def checked(result, path):
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))


class Disk:
    def __init__(self, folder, megabytes):
        if not os.environ.get("MOUNTS_ARE_PRIVATE"):
            pytest.fail("These tests mount disks. Run `make test-limits`, or put tests/limits/apart.sh before pytest.",
                        pytrace=False)
        self.folder = folder
        self.ballast = None
        folder.mkdir()
        options = f"size={megabytes}m,mode=755".encode()
        checked(LIBC.mount(b"tmpfs", bytes(folder), b"tmpfs", ctypes.c_ulong(0), options), folder)

    def fill(self, leaving=0):
        """Takes all but so many bytes, with a file that has no name. May be repeated."""
        self.ballast = self.ballast or os.open(self.folder, os.O_TMPFILE | os.O_WRONLY | os.O_APPEND)
        with pytest.raises(OSError) as refusal:
            while True:
                os.write(self.ballast, bytes(1 << 20))
        assert refusal.value.errno == errno.ENOSPC
        os.ftruncate(self.ballast, os.fstat(self.ballast).st_size - leaving)

    def free(self):
        if self.ballast:
            os.close(self.ballast)
        self.ballast = None

    def unmount(self):
        self.free()
        checked(LIBC.umount2(bytes(self.folder), MNT_DETACH), self.folder)
