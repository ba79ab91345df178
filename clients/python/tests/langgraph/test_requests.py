"""How many requests a step takes, and what is stored once a call has returned."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypedDict
from unittest import mock

from graphs import GraphCase, chain, logs, side_by_side
from langgraph.channels import DeltaChannel
from langgraph.checkpoint.base import empty_checkpoint
from support import PATIENCE, TOKEN, Proxy

from stateboard import Stateboard, errors
from stateboard.langgraph import StateboardSaver

NODES = {name: logs(name * 300) for name in "abcde"}
WAIT = "stateboard.langgraph._thread._SHARING_WAIT_SECONDS"


class Deltas(TypedDict):
    log: Annotated[list, DeltaChannel(lambda log, writes: [*log, *(x for each in writes for x in each)])]


class Requests(GraphCase):
    def setUp(self):
        super().setUp()
        self.proxy = Proxy()
        self.addCleanup(self.proxy.close)
        self.counted = StateboardSaver(self.enterContext(Stateboard(self.proxy.url, TOKEN)))
        # So that a slow machine counts the same. No run may wait it out.
        self.enterContext(mock.patch(WAIT, PATIENCE))
        self.started = time.monotonic()

    def tearDown(self):
        self.assertLess(time.monotonic() - self.started, PATIENCE)

    def requests(self):
        """Commits, and all others."""
        commits = sum(path.endswith("/commits") for path, _ in self.proxy.seen)
        others, self.proxy.seen = len(self.proxy.seen) - commits, []
        return commits, others

    def test_a_step_is_one_commit(self):
        graph = chain(self.counted, **NODES)
        for invoke in (graph.invoke, lambda *given, **more: asyncio.run(graph.ainvoke(*given, **more))):
            self.use_new_thread()
            invoke({"log": []}, self.config, durability="sync")
            # One commit takes the input. The others read the thread, and create it with its first checkpoint.
            self.assertEqual(self.requests(), (len(NODES) + 1, 2))
            history = list(chain(self.saver, **NODES).get_state_history(self.config))
            results = [task.result for each in reversed(history[:-1]) for task in each.tasks]
            self.assertEqual(results, [node(None) for node in NODES.values()])
            reasons = [each["reason"] for each in self.workflow.history("channels/log/c")]
            self.assertEqual(reasons, ["c"])

    def test_each_further_task_of_a_step_is_one_more(self):
        side_by_side(self.counted, **NODES).invoke({"log": []}, self.config, durability="sync")
        self.assertEqual(self.requests(), (len(NODES) + 1, 2))
        self.assertEqual(len(self.shown()), len(NODES) + 1)

    def test_a_graph_that_runs_ahead_takes_one_commit_a_step(self):
        graph, put = chain(self.counted, **NODES), self.counted.put
        taken, changed = set(), threading.Condition()

        def slow_put(config, checkpoint, metadata, new_versions):
            """Lets the writes that follow the checkpoint come first."""
            with changed:
                changed.wait_for(
                    lambda: checkpoint["id"] in taken or metadata["step"] == len(NODES), PATIENCE
                )
            return put(config, checkpoint, metadata, new_versions)

        def put_writes(config, writes, task_id, task_path=""):
            StateboardSaver.put_writes(self.counted, config, writes, task_id, task_path)
            with changed:
                taken.add(config["configurable"]["checkpoint_id"])
                changed.notify_all()

        with mock.patch.multiple(self.counted, put=slow_put, put_writes=put_writes):
            graph.invoke({"log": []}, self.config)
        self.assertEqual(self.requests()[0], len(NODES) + 1)

    def test_a_further_run_checks_the_thread_with_one_request(self):
        graph = chain(self.counted, a=NODES["a"])
        for run in range(1, 4):
            self.assertEqual(len(graph.invoke({"log": []}, self.config, durability="sync")["log"]), run)
            # The check is a dry run.
            self.assertEqual(self.requests(), (4, 0) if run > 1 else (2, 2))
        self.counted.get_tuple(self.config).checkpoint["channel_values"]["log"].clear()
        self.assertEqual(self.counted.get_tuple(self.config), self.saver.get_tuple(self.config))

    def test_it_notices_what_others_did_since(self):
        other = chain(self.saver, a=logs("other"))

        def write():
            newest = self.saver.get_tuple(self.config).config
            self.saver.put_writes(newest, [("log", ["pending"])], "task")

        def begin_again():
            self.saver.delete_thread(self.thread_id)
            other.invoke({"log": []}, self.config, durability="sync")

        for change in (
            lambda: other.invoke({"log": []}, self.config),
            lambda: self.saver.delete_thread(self.thread_id),
            write,
            begin_again,
        ):
            self.use_new_thread()
            chain(self.counted, a=NODES["a"]).invoke({"log": []}, self.config, durability="sync")
            change()
            self.assertEqual(self.counted.get_tuple(self.config), self.saver.get_tuple(self.config))

    def test_a_value_that_was_erased_during_a_run_or_after_it_is_not_given_from_memory(self):
        def erase(_=None):
            for field in self.workflow.fields(prefix="values").all():
                self.workflow.erase_field(field["path"])

        for during in (True, False):
            self.use_new_thread()
            graph = chain(self.counted, a=NODES["a"], b=erase if during else lambda _: None)
            graph.invoke({"log": []}, self.config, durability="sync")
            if not during:
                erase()
            self.assertRaisesRegex(errors.NotFound, "is gone", self.counted.get_tuple, self.config)

    def test_nothing_waits_for_a_call_that_cannot_come(self):
        graph = chain(self.counted, **NODES)
        graph.invoke({"log": []}, {**self.config, "max_concurrency": 1}, interrupt_before=["c"])
        graph.invoke(None, graph.update_state(self.config, {"log": ["edited"]}, as_node="c"))
        self.assertEqual(len(graph.invoke({"log": []}, self.config, durability="exit")["log"]), 10)
        self.use_new_thread()
        graph = chain(self.counted, Deltas, **NODES)
        graph.invoke({"log": []}, self.config, durability="sync")
        self.assertEqual(len(graph.get_state(self.config).values["log"]), len(NODES))


class Durability(GraphCase):
    def setUp(self):
        super().setUp()
        first = empty_checkpoint() | {"channel_values": {"branch:to:a": None}}
        self.parent = self.saver.put(self.config, first, {"source": "loop"}, {})

    def put_writes(self):
        """Gives what another saver reads once the call has returned."""
        self.saver.put_writes(self.parent, [("log", ["a"])], "task", "~__pregel_pull, a")
        return StateboardSaver(self.board).get_tuple(self.parent).pending_writes

    def put(self, saver):
        saver.put(self.parent, empty_checkpoint(), {"source": "loop"}, {})

    def test_writes_are_stored_on_return_if_no_checkpoint_comes(self):
        self.assertEqual(self.put_writes(), [("task", "log", ["a"])])

    def test_a_checkpoint_is_stored_if_no_writes_come(self):
        self.put(self.saver)
        self.assertEqual(self.status(), "done")

    def test_writes_are_stored_on_return_if_their_checkpoint_is_refused(self):
        self.put(StateboardSaver(self.board))
        with mock.patch(WAIT, PATIENCE), ThreadPoolExecutor() as pool:
            writes = pool.submit(self.put_writes)
            self.assertRaises(errors.VersionConflict, self.put, self.saver)
        self.assertEqual(writes.result(), [("task", "log", ["a"])])
