"""python3 -m tests.samples --port PORT"""
import argparse

from tests.samples.server import SampleServer

parser = argparse.ArgumentParser(prog="python3 -m tests.samples", description="Serves invented news on 127.0.0.1.")
parser.add_argument("--port", type=int, default=0, help="by default, any free one")
with SampleServer(parser.parse_args().port) as server:
    print(f"The sample publishers are at {server.origin}/", flush=True)
    server.serve_forever()
