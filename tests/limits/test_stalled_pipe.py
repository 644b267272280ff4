"""PostgreSQL drops a TCP client that reads nothing for ten seconds; a backup must outlast a pipe that waits longer."""
import subprocess
import time

from conf.stack import net
from tests.support.sources import wait_until
from tests.support.stack import PATIENT, Stack, environment

ROWS = 1_000_000  # more than a part of the archive and the sockets' buffers hold
STALL_SECONDS = 20
BLOCKED = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'ClientWrite' AND client_addr IS NOT NULL"


def test_a_backup_outlasts_a_pipe_that_waits(tmp_path):
    stack, port = Stack(PATIENT), net.free_port()
    stack.postgres.settings |= {"listen_addresses": net.HOST, "port": str(port)}
    with stack:
        (stack.postgres.data / "pg_hba.conf").write_text(f"local all all trust\nhost all all {net.HOST}/32 trust\n")
        stack.sql("SELECT pg_reload_conf()")
        stack.sql("INSERT INTO tombstone SELECT gen_random_uuid() FROM generate_series(1, %s)", [ROWS])
        over_tcp = {"TIDINGS_DATABASE_URL": f"postgresql://tidings@{net.HOST}:{port}/tidings"}
        with subprocess.Popen([stack.build / "tidings", "backup", "-"], env=environment(stack.env, over_tcp),
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as backup:
            wait_until(lambda: stack.sql(BLOCKED))
            time.sleep(STALL_SECONDS)
            archive, remarks = backup.communicate()
        assert backup.returncode == 0, remarks
        (tmp_path / "piped.tar").write_bytes(archive)
        stack.cli("restore", "--check", tmp_path / "piped.tar")
