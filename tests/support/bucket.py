"""A strict stand-in for an S3 bucket, on loopback. It checks each request as AWS documents it, signature included."""
import hashlib
import hmac
import http.server
import re
import threading

AUTHORIZATION = re.compile(r"AWS4-HMAC-SHA256 Credential=(?P<key>[^/]+)/(?P<scope>\d{8}/[^/]+/s3/aws4_request), ?"
                           r"SignedHeaders=(?P<names>[a-z0-9;-]+), ?Signature=(?P<signature>[0-9a-f]{64})")


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def signature(self, scope, names):
        headers = "".join(f"{name}:{' '.join(self.headers[name].split())}\n" for name in sorted(names))
        request = [self.command, self.path, "", headers, ";".join(sorted(names)), self.headers["x-amz-content-sha256"]]
        text = ["AWS4-HMAC-SHA256", self.headers["x-amz-date"], scope, sha256("\n".join(request).encode())]
        key = f"AWS4{Bucket.SECRET}".encode()
        for part in *scope.split("/"), "\n".join(text):
            key = hmac.digest(key, part.encode(), "sha256")
        return key.hex()

    def refusal(self, body):
        given = AUTHORIZATION.fullmatch(self.headers.get("Authorization", ""))
        if not given or given["key"] != Bucket.KEY:
            return 403, "InvalidAccessKeyId"
        names = given["names"].split(";")
        if not {"host", *(name.lower() for name in self.headers if name.lower().startswith("x-amz-"))} <= set(names):
            return 403, "AccessDenied"
        if given["scope"].split("/")[1] != Bucket.REGION:
            return 400, "AuthorizationHeaderMalformed"
        if self.headers["x-amz-content-sha256"] != sha256(body):
            return 400, "XAmzContentSHA256Mismatch"
        if given["signature"] != self.signature(given["scope"], names):
            return 403, "SignatureDoesNotMatch"
        return None if self.path.startswith("/news/") else (404, "NoSuchBucket")

    def do_PUT(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        key = self.path.removeprefix("/news/")
        self.server.requests.append((self.command, key))
        status, error = self.refusal(body) or self.server.interfere(self.command, key) or (200, None)
        if not error and self.command == "PUT":
            self.server.objects[key] = body, self.headers
        elif not error:
            self.server.objects.pop(key, None)
            status = 204
        reply = f"<Error><Code>{error}</Code></Error>".encode() if error else b""
        self.send_response(status)
        self.send_header("Content-Length", len(reply))
        self.end_headers()
        self.wfile.write(reply)

    do_DELETE = do_PUT

    def log_message(self, *args):
        pass


class Bucket(http.server.ThreadingHTTPServer):
    """`interfere` is called before a good request takes effect. It may wait, or give a status and an error's code."""
    KEY, SECRET, REGION = "pictures", "s3cr/et+with:marks", "eu-west-1"
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.objects = {}
        self.requests = []
        self.interfere = lambda method, key: None
        self.settings = {"s3_url": f"http://127.0.0.1:{self.server_port}/news", "s3_region": self.REGION,
                         "s3_access_key": self.KEY, "s3_secret_key": self.SECRET}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Some tests kill the client."""
