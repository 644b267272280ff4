"""A real S3 server on loopback: SeaweedFS, whose program is named by WEED."""
import glob
import json
import os
import subprocess

from conf.stack import net
from tests.support.sources import wait_until
from tests.support.stack import http_request

PORT_OPTIONS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
IDENTITIES = [{"name": "tidings", "credentials": [{"accessKey": "testkey", "secretKey": "testsecret"}],
               "actions": ["Read", "Write"]}, {"name": "anonymous", "actions": ["Read"]}]


class SeaweedFS:
    """It has one bucket, which anyone may read, as a CDN would."""

    def __init__(self, folder):
        self.folder = folder
        self.ports = {}
        while len(set(self.ports.values())) < len(PORT_OPTIONS):
            self.ports = {option: net.free_port() for option in PORT_OPTIONS}
        self.url = f"http://{net.HOST}:{self.ports['s3.port']}/news"
        self.settings = {"s3_url": self.url, "s3_access_key": "testkey", "s3_secret_key": "testsecret"}
        self.process = None
        (folder / "s3.json").write_text(json.dumps({"identities": IDENTITIES}))

    def start(self):
        command = [os.environ["WEED"], "server", f"-dir={self.folder}", f"-ip={net.HOST}", f"-ip.bind={net.HOST}",
                   "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20", "-filer", "-s3",
                   "-s3.port.iceberg=0", "-s3.config=s3.json", "-filer.localSocket=f.sock", "-s3.localSocket=s.sock",
                   *(f"-{option}={port}" for option, port in self.ports.items())]
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        wait_until(self.answers, 90)
        # It answers before it has a volume to write to, and until then an upload hangs.
        wait_until(lambda: b'"fid"' in net.http_get(self.ports["master.port"], "/dir/assign?collection=news")[1], 90)
        assert http_request(self.ports["filer.port"], "/buckets/news/ready", method="PUT", body=b"yes").status == 201

    def answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return net.http_get(self.ports["s3.port"], "/")[0]

    def kill(self):
        """Since SIGTERM takes it half a minute."""
        self.process.kill()
        self.process.wait()
        for port in self.ports.values():
            for socket in glob.glob(f"/tmp/seaweedfs-*-{port}.sock"):
                os.unlink(socket)

    def get(self, key):
        return http_request(self.ports["s3.port"], f"/news/{key}")
