from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from support import PATIENCE, BoardCase

from stateboard import errors


class Watching(BoardCase):
    def test_it_resumes_with_no_gap_or_repeat(self):
        proxy, workflow = self.proxied(retry_seconds=0)
        values = ["潮\u2028汐" * 1000, 2**63 - 1, "third"]
        for value in values[:2]:
            self.workflow.put("shared/a", value)
        proxy.faults += [1000, (503, {}, b""), "drop"]
        with workflow.watch(after=1) as commits:
            seen = list(islice(commits, 2))
            proxy.hang_up()
            self.workflow.put("shared/a", values[2])
            seen.append(next(commits))
        self.assertEqual(
            [(entry["seq"], entry["ops"][0]["value"]) for entry in seen], list(enumerate(values, 2))
        )
        self.assertEqual([path.split("?")[1] for path, _ in proxy.seen], ["after=1"] * 4 + ["after=3"])

    def test_now_is_the_moment_of_the_call(self):
        self.workflow.put("shared/a", "before")
        with self.workflow.watch(after="now", prefix="shared") as commits:
            self.workflow.append("notes", "elsewhere")
            written = self.workflow.put("shared/a", "after")
            self.assertEqual(next(commits)["seq"], written["seq"])

    def test_another_thread_ends_it_without_an_error(self):
        with ThreadPoolExecutor() as threads, self.workflow.watch() as commits:
            next(commits)
            rest = threads.submit(list, commits)
            self.workflow.state()
            commits.close()
            self.assertEqual(rest.result(PATIENCE), [])

    def test_a_purge_ends_it_with_the_reason(self):
        with self.workflow.watch() as commits:
            next(commits)
            self.workflow.call("DELETE W")
            self.assertRaises(errors.NotFound, next, commits)
