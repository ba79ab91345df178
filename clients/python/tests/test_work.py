import threading
import time
from concurrent.futures import ThreadPoolExecutor

from support import PATIENCE, BoardCase

from stateboard import errors


class Working(BoardCase):
    def setUp(self):
        super().setUp()
        self.workflow.create_task("a")
        self.heard = []

    def work(self, handler, workflow=None, **options):
        options = {"until_idle": True, "on_error": lambda error, _: self.heard.append(error), **options}
        (workflow or self.workflow).work(handler, **options)
        return self.workflow.task("a")

    def test_tasks_run_at_once_and_then_their_dependant(self):
        self.workflow.create_task("b")
        self.workflow.create_task("sum", depends_on=["a", "b"])
        both = threading.Barrier(2, timeout=PATIENCE)

        def handler(job):
            job.stage({"op": "write", "path": "notes", "value": job.task["id"]})
            return sum(job.dependencies.values()) if job.dependencies else both.wait() + 2**60

        self.work(handler, concurrency=2)
        self.assertEqual(self.workflow.task("sum")["result"], 2**61 + 1)
        self.assertCountEqual(self.workflow.get("notes")["value"], ["a", "b", "sum"])

    def test_it_takes_only_the_tasks_of_its_templates_version(self):
        mine, other = f"mine-{self.workflow.id}", f"other-{self.workflow.id}"
        for template, task in [(mine, "old"), (mine, "new"), (other, "o1"), (other, "o2")]:
            self.board.put_template(template, {"ops": [{"op": "task.create", "id": task}]})
            self.board.create_workflow(template=template)
        seen = []
        options = {"agents": ["ana"], "template": mine, "template_version": 2}
        self.work(lambda job: seen.append(job.task["id"]), self.board, **options)
        self.assertEqual(seen, ["new"])

    def test_it_works_as_the_agent_that_claimed(self):
        task = self.work(lambda job: job.workflow.call("GET /v1/whoami")["agent"], agents=["ana"])
        self.assertEqual(task["result"], "ana")

    def test_a_fenced_handle_still_reaches_memories_and_context(self):
        def handler(job):
            job.workflow.memories.remember("user:7", "Prefers tea")
            return job.workflow.context(500, task="a")["tokens"]

        self.assertGreater(self.work(handler)["result"], 0)

    def test_an_error_is_retried_unless_it_says_otherwise(self):
        class Hopeless(Exception):
            retryable = False

        def handler(job):
            raise KeyError("topic") if job.task["attempt"] == 1 else Hopeless()

        task = self.work(handler)
        self.assertEqual(task["status"], "failed")
        self.assertCountEqual(
            [error["message"] for error in task["errors"]], ["KeyError: 'topic'", "Hopeless"]
        )

    def test_an_on_error_that_raises_ends_a_waiting_worker_and_gives_its_other_task_back(self):
        self.workflow.create_task("bad", max_attempts=1)

        def handler(job):
            if job.task["id"] == "bad":
                raise KeyError("topic")
            job.cancelled.wait(PATIENCE)
            job.check()

        def on_error(error, _):
            raise error

        for stop in [None, threading.Event()]:
            with self.assertRaises(KeyError):
                self.work(handler, until_idle=False, concurrency=3, on_error=on_error, stop=stop)
            self.assertEqual([task["status"] for task in self.workflow.tasks()], ["ready", "failed"])
            self.workflow.call("POST W/tasks/{task}/reopen", params={"task": "bad"})

    def test_a_result_that_is_not_json_fails_the_task(self):
        self.assertIn("not JSON", self.work(lambda _: {1})["errors"][0]["message"])

    def test_a_claim_whose_reply_is_dropped_is_not_lost(self):
        proxy, workflow = self.proxied(retry_seconds=0)
        workflow.state()
        proxy.faults.append("drop")
        task = self.work(lambda _: "done", workflow)
        self.assertEqual((task["result"], task["attempt"]), ("done", 1))

    def test_finished_work_outlasts_an_outage_longer_than_the_retries(self):
        proxy, workflow = self.proxied(retry_seconds=0)

        def handler(_):
            proxy.faults += [(503, {}, b"down"), "drop"]
            return "done"

        task = self.work(handler, workflow)
        self.assertEqual((task["result"], task["attempt"], self.heard), ("done", 1, []))

    def test_heartbeats_move_the_lease_while_the_handler_blocks(self):
        def handler(job):
            while self.workflow.task("a")["leaseExpiresAt"] == job.lease["expiresAt"]:
                time.sleep(0.2)
            return "renewed"

        self.assertEqual(self.work(handler, lease_seconds=6)["result"], "renewed")

    def test_a_lost_lease_signals_the_handler_and_fences_its_writes(self):
        def handler(job):
            self.workflow.call("POST W/tasks/{task}/cancel", params={"task": "a"})
            self.heard.append(job.cancelled.wait(PATIENCE))
            self.assertRaises(errors.LeaseLost, job.check)
            job.workflow.put("shared/late", 1)

        self.assertEqual(self.work(handler, lease_seconds=3)["status"], "cancelled")
        self.assertEqual(self.heard[0], True)
        self.assertEqual([error.code for error in self.heard[1:]], ["lease_lost"])
        self.assertEqual(self.workflow.state()["fields"], {})

    def test_a_lease_that_cannot_be_renewed_counts_as_lost(self):
        proxy, workflow = self.proxied()
        stop = threading.Event()

        def handler(job):
            proxy.down = True
            job.cancelled.wait(PATIENCE)
            stop.set()
            job.check()

        self.work(handler, workflow, lease_seconds=0.5, stop=stop)
        self.assertEqual([error.code for error in self.heard], ["lease_lost"])

    def test_a_stop_or_an_interrupt_gives_the_task_back(self):
        stop = threading.Event()

        def stopped(job):
            stop.set()
            job.cancelled.wait(PATIENCE)
            job.check()

        def interrupted(_):
            raise KeyboardInterrupt

        self.assertEqual(self.work(stopped, stop=stop, until_idle=False)["status"], "ready")
        self.assertRaises(KeyboardInterrupt, self.work, interrupted)
        task = self.workflow.task("a")
        self.assertEqual((task["status"], task["errors"]), ("ready", []))

    def test_a_stop_ends_a_long_poll(self):
        self.work(lambda _: None)
        proxy, workflow = self.proxied()
        stop = threading.Event()
        with ThreadPoolExecutor() as threads:
            worker = threads.submit(workflow.work, print, stop=stop)
            while not proxy.seen and not worker.done():
                time.sleep(0.02)
            stop.set()
            self.assertIsNone(worker.result(20))

    def test_a_released_task_comes_back_with_its_subtasks_results(self):
        def handler(job):
            if job.task["id"] == "a" and not job.dependencies:
                job.workflow.create_task("part", parent="a")
                job.release(wait_for=["part"])
            return job.dependencies or "part done"

        self.assertEqual(self.work(handler)["result"], {"part": "part done"})

    def test_an_async_handler_is_refused_before_any_claim(self):
        async def handler(_):
            return 1

        self.assertRaisesRegex(errors.InvalidRequest, "asyncio", self.work, handler)
        self.assertEqual(self.workflow.task("a")["attempt"], 0)
