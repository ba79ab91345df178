"""The saver's requests skip httpx on an open connection, and must behave as if they did not."""

import gzip
import json
import os
import ssl
import tempfile
import warnings
from unittest import mock

from graphs import GraphCase, chain, logs
from langgraph.checkpoint.base import empty_checkpoint
from support import TOKEN, Proxy, server_url
from test_proxies import Relay, certificate

from stateboard import Stateboard, errors
from stateboard.langgraph import StateboardSaver

FIELD = json.dumps({"path": "thread", "version": 1, "value": {"status": "canned"}}).encode()


class Connections(GraphCase):
    def setUp(self):
        super().setUp()
        self.proxy = Proxy()
        self.addCleanup(self.proxy.close)

    def connect(self, url=None, **options):
        self.client = self.enterContext(Stateboard(url or self.proxy.url, TOKEN, **options))
        self.saver = StateboardSaver(self.client)
        self.parent = self.saver.put(self.config, empty_checkpoint(), {}, {})

    def without_httpx(self):
        return mock.patch("httpx.Client.send", side_effect=AssertionError("It went through httpx."))

    def test_one_connection_serves_the_saver_and_its_client_until_either_side_closes_it(self):
        self.connect(retry_seconds=0)
        with self.without_httpx(), self.assertLogs("httpx") as logged:
            self.assertIsNone(self.saver.status({"configurable": {"thread_id": "absent"}}))
            self.assertEqual(self.status(), "done")
        self.assertRegex(logged.output[0], r'GET http://.*absent/fields/thread "HTTP/1.1 404 Not Found"')
        self.client.whoami()
        self.assertEqual(len(self.proxy.sockets), 1)
        for count, close in enumerate((self.proxy.hang_up, self.client.close), 2):
            close()
            self.assertEqual((self.status(), len(self.proxy.sockets)), ("done", count))

    def test_a_commit_whose_reply_is_dropped_or_cut_applies_once(self):
        self.connect()
        for fault in ("drop", 5, b"not HTTP\r\n\r\n", (503, {"Retry-After": 0}, b"")):
            before = self.workflow.status()["seq"]
            self.proxy.faults.append(fault)
            self.parent = self.saver.put(self.parent, empty_checkpoint(), {}, {})
            self.assertEqual(self.workflow.status()["seq"], before + 1)
            self.assertEqual(self.proxy.seen[-1], self.proxy.seen[-2])

    def test_a_gateways_forms_of_reply_are_read(self):
        self.connect(retry_seconds=0)
        chunks = b"".join(b"%x\r\n%b\r\n" % (len(each), each) for each in (FIELD[:9], FIELD[9:], b""))
        chunked = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks
        for reply in (
            chunked,
            b"HTTP/1.1 103 Early Hints\r\n\r\n" + chunked,
            (200, {"Content-Encoding": "gzip"}, gzip.compress(FIELD)),
            (200, {"Connection": "close"}, FIELD),
        ):
            self.proxy.faults.append(reply)
            with self.without_httpx():
                self.assertEqual(self.status(), "canned")
        self.assertEqual((self.status(), len(self.proxy.sockets)), ("done", 2))
        self.proxy.faults.append((302, {"Location": "/login"}, b""))
        self.assertRaisesRegex(errors.BadReply, "a redirect to /login", self.status)

    def test_silence_ends_in_a_timeout_and_the_connection_is_not_used_again(self):
        self.connect(retry_seconds=0)
        self.proxy.faults.append(b"")
        hasty = self.client.as_agent("hasty")
        hasty._transport = hasty._transport.with_timeout_at_most(0.05)
        with self.assertRaisesRegex(errors.Unreachable, "timed out"):
            StateboardSaver(hasty).status(self.config)
        self.assertEqual((self.status(), len(self.proxy.sockets)), ("done", 2))

    def test_another_process_does_not_use_its_parents_connection(self):
        self.connect()
        with warnings.catch_warnings(action="ignore"):
            child = os.fork()
        if not child:
            try:
                os._exit(self.status() != "done")
            finally:
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual((self.status(), len(self.proxy.sockets)), ("done", 2))

    def test_a_proxy_gets_every_request_in_its_own_form(self):
        self.connect(server_url(), proxy=self.proxy.url)
        self.assertEqual(self.status(), "done")
        self.assertEqual({path.partition("/v1")[0] for path, _ in self.proxy.seen}, {server_url()})
        self.assertEqual(len(self.proxy.seen), 3)

    def test_a_graph_runs_over_tls(self):
        pem = self.enterContext(tempfile.NamedTemporaryFile(buffering=0))
        pem.write(certificate())
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(pem.name)
        relay = self.enterContext(Relay(tls))
        self.addCleanup(relay.shutdown)
        self.connect(relay.url, verify=ssl.create_default_context(cafile=pem.name))
        self.use_new_thread()
        graph = chain(self.saver, a=logs("é" * 10_000))
        with self.without_httpx():
            graph.invoke({"log": []}, self.config, durability="sync")
            self.assertEqual(graph.get_state(self.config).values, {"log": ["é" * 10_000]})
