"""One real server for the whole run, and a proxy in front of it that fails on request."""

import asyncio
import atexit
import functools
import os
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import types
import unittest
import uuid
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from stateboard import AsyncStateboard, Stateboard

ROOT = Path(__file__).resolve().parents[3]
TOKEN = "python-tests-admin-token-0123456789"
PATIENCE = 60


def new_database(postgres):
    def run(statement):
        script = """const client = new (require("pg").Client)(process.argv[1]);
            client.connect().then(() => client.query(process.argv[2])).finally(() => client.end())"""
        subprocess.run(["node", "-e", script, postgres, statement], cwd=ROOT, check=True)

    name = f"python_{uuid.uuid4().hex}"
    run(f"CREATE DATABASE {name}")
    atexit.register(run, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(postgres)._replace(path=f"/{name}").geturl()


@functools.cache
def server_url():
    """The suite's server, or one for this process: on TEST_DATABASE_URL's Postgres if that is set."""
    if url := os.environ.get("STATEBOARD_TEST_URL"):
        return url
    directory = tempfile.mkdtemp(prefix="stateboard-python-")
    atexit.register(shutil.rmtree, directory)
    settings = re.compile("PORT|HOST|DATABASE_URL|STATEBOARD_.*")
    env = {name: value for name, value in os.environ.items() if not settings.fullmatch(name)}
    env.update(PORT="0", STATEBOARD_ADMIN_TOKEN=TOKEN)
    if postgres := os.environ.get("TEST_DATABASE_URL"):
        env["DATABASE_URL"] = new_database(postgres)
    output = Path(directory, "output")
    with output.open("w") as file:
        command = ["node", ROOT / "dist/cli.js", "serve"]
        server = subprocess.Popen(command, cwd=directory, env=env, stdout=file, stderr=file)
    atexit.register(server.wait)
    atexit.register(server.terminate)
    while not (found := re.search(r"listening on (\S+)\n", output.read_text())):
        if server.poll() is not None:
            raise RuntimeError(f"The server did not start:\n{output.read_text()}")
        time.sleep(0.1)
    return found[1]


class Proxy(ThreadingHTTPServer):
    """A request uses one of `faults`: "drop", how many bytes to cut after, or a canned or raw reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = []
        self.seen = []
        self.sockets = []
        self.down = False
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def hang_up(self):
        for line in self.sockets:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.shutdown()
        self.hang_up()
        self.server_close()


class Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.sockets.append(self.connection)
        with suppress(OSError, HTTPException):
            super().handle()

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers.get("Idempotency-Key")))
        fault = self.server.faults.pop(0) if self.server.faults else None
        if self.server.down:
            raise ConnectionAbortedError
        if isinstance(fault, bytes):
            self.wfile.write(fault)
            return
        if isinstance(fault, tuple):
            status, headers, text = fault
            self.start_reply(status, {**headers, "Content-Length": len(text)})
            self.wfile.write(text)
            return
        with closing(HTTPConnection(server_url().removeprefix("http://"))) as upstream:
            upstream.request(self.command, self.path, body or None, dict(self.headers))
            reply = upstream.getresponse()
            if fault == "drop":
                raise ConnectionAbortedError
            headers = {
                name: value for name, value in reply.getheaders() if name.lower().startswith("content-")
            }
            self.close_connection = reply.length is None
            self.start_reply(reply.status, headers)
            left = float("inf") if fault is None else fault
            while piece := reply.read1(min(left, 65536)):
                self.wfile.write(piece)
                left -= len(piece)
                if left == 0:
                    raise ConnectionAbortedError

    do_GET = do_PUT = do_POST = do_DELETE = forward

    def start_reply(self, status, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


def in_both_forms(module):
    """A `load_tests` that also runs a module's asyncio tests on the blocking client."""
    source = Path(module["__file__"]).read_text("utf-8")
    source = re.sub(r"\basync (?=def|with|for)|\bawait |Async(?=[A-Z])", "", source)

    def load_tests(loader, tests, _):
        blocking = types.ModuleType(module["__name__"])
        blocking.__file__ = module["__file__"]
        exec(compile(source, blocking.__file__, "exec"), vars(blocking))
        del blocking.load_tests
        tests.addTests(loader.loadTestsFromModule(blocking))
        return tests

    return load_tests


class BoardCase(unittest.TestCase):
    def setUp(self):
        self.board = Stateboard(server_url(), TOKEN)
        self.addCleanup(self.board.close)
        self.workflow = self.board.create_workflow(fields={"notes": {"reducer": "append"}})

    def proxied(self, **options):
        proxy = Proxy()
        self.addCleanup(proxy.close)
        return proxy, Stateboard(proxy.url, TOKEN, **options).workflow(self.workflow.id)


class AsyncBoardCase(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        # Debug mode records a stack for each future, which takes most of a test's time.
        asyncio.get_running_loop().set_debug(False)
        self.board = AsyncStateboard(server_url(), TOKEN)
        self.addAsyncCleanup(self.board.close)
        self.workflow = await self.board.create_workflow(fields={"notes": {"reducer": "append"}})

    def proxied(self, **options):
        proxy = Proxy()
        self.addCleanup(proxy.close)
        board = AsyncStateboard(proxy.url, TOKEN, **options)
        self.addAsyncCleanup(board.close)
        return proxy, board.workflow(self.workflow.id)
