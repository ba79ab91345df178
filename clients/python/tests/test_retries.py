import io
import os
from unittest import mock

from support import TOKEN, BoardCase

from stateboard import Stateboard, errors


class Retries(BoardCase):
    def test_a_write_whose_reply_is_dropped_or_cut_applies_once(self):
        proxy, workflow = self.proxied()
        proxy.faults += ["drop", 5]
        self.assertEqual(workflow.append("notes", "once")["seq"], 2)
        self.assertEqual((len(proxy.seen), len(set(proxy.seen))), (3, 1))
        self.assertEqual([item["value"] for item in workflow.items("notes")], ["once"])

    def test_a_write_that_was_given_up_is_settled_by_its_key(self):
        proxy, workflow = self.proxied(retry_seconds=0)
        proxy.faults.append("drop")
        with self.assertRaises(errors.Unreachable) as caught:
            workflow.append("notes", "once")
        workflow.append("notes", "once", idempotency_key=caught.exception.unsettled_key)
        self.assertEqual(workflow.get("notes")["value"], ["once"])

    def test_a_file_is_sent_again_from_where_it_stood(self):
        proxy, workflow = self.proxied()
        proxy.faults += ["drop", None, 3, None, 3]
        file = io.BytesIO(b"skip:content")
        file.seek(5)
        self.assertEqual(workflow.artifacts.put("file", file)["version"], 2)
        self.assertEqual(workflow.artifacts.content("file"), b"content")
        with self.assertRaises(errors.Unreachable):
            list(workflow.artifacts.stream("file"))

    def test_retry_after_is_waited_out_or_raised_if_too_long(self):
        proxy, workflow = self.proxied()
        proxy.faults += [(503, {"Retry-After": "7"}, b""), None, (429, {"Retry-After": "3600"}, b"")]
        with mock.patch("stateboard._timing.Signal.wait") as wait:
            workflow.put("shared/a", 1)
            with self.assertRaises(errors.StateboardError) as caught:
                workflow.put("shared/a", 2)
        wait.assert_called_once()
        self.assertAlmostEqual(wait.call_args.args[0], 7.1, delta=0.1)
        self.assertEqual(caught.exception.retry_after_seconds, 3600)


class Connections(BoardCase):
    def test_one_connection_serves_replies_and_refusals_until_the_server_closes_it(self):
        proxy, workflow = self.proxied(retry_seconds=0)
        for _ in range(3):
            workflow.state()
            self.assertRaises(errors.NotFound, workflow.get, "shared/none")
        self.assertEqual(len(proxy.sockets), 1)
        proxy.hang_up()
        self.assertEqual(workflow.state()["seq"], 1)

    def test_another_process_does_not_use_its_parents_connection(self):
        proxy, workflow = self.proxied()
        workflow.state()
        with mock.patch("os.getpid", return_value=os.getpid() + 1):
            workflow.state()
        self.assertEqual(len(proxy.sockets), 2)


class WrongSettings(BoardCase):
    def assert_line(self, kind, pattern, url, token=TOKEN):
        uses = [
            lambda board: board.whoami(),
            lambda board: next(board.workflow("any").watch()),
            lambda board: board.work(print),
        ]
        for use in uses:
            with self.assertRaisesRegex(kind, pattern) as caught:
                use(Stateboard(url, token))
            self.assertNotRegex(str(caught.exception), "\n|secret")

    def test_a_wrong_token_gives_one_line(self):
        self.assert_line(errors.Unauthenticated, "refused the token", self.board.url, "secret")
        self.assert_line(errors.Unauthenticated, "needs a token", self.board.url, "")
        self.assert_line(errors.InvalidRequest, "line break", self.board.url, "secret\nsecret")

    def test_a_wrong_url_gives_one_line(self):
        proxy, _ = self.proxied()
        proxy.faults += [(200, {"Content-Type": "text/html"}, b"<p>")] * 3
        self.assert_line(errors.BadReply, "HTTP 200, text/html", proxy.url)
        proxy.faults += [(308, {"Location": "/login"}, b"")] * 3
        self.assert_line(errors.BadReply, "redirect to /login", proxy.url)
        proxy.close()
        self.assert_line(errors.Unreachable, f"Cannot reach Stateboard at {proxy.url} ", proxy.url)
        for url in ["", "postgres://me:secret@127.0.0.1/db", "http://127.0.0.1:port", "http://[::1"]:
            self.assert_line(errors.InvalidRequest, "must look like", url)

    def test_json_that_is_no_list_gives_one_line(self):
        proxy, workflow = self.proxied()
        proxy.faults.append((200, {}, b'{"items": []}'))
        self.assertRaisesRegex(errors.BadReply, "^http.*with a list.*$", workflow.tasks().all)
