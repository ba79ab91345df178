import io
import os
import pickle
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

from support import ROOT, TOKEN, BoardCase

from stateboard import Stateboard, errors, replies


class Fields(BoardCase):
    def test_nested_and_unicode_paths_reach_their_own_fields(self):
        paths = [
            "shared/a",
            "shared/a/b/c",
            "shared/计划/🌊",
            "shared/100% ?#&+",
            "shared/a%2Fb",
            "shared/{id}",
        ]
        for path in paths:
            self.workflow.put(path, path)
        self.assertEqual([self.workflow.get(path)["value"] for path in paths], paths)
        self.assertEqual(self.workflow.state(prefix="shared/计划")["fields"], {paths[2]: paths[2]})
        self.assertCountEqual([field["path"] for field in self.workflow.fields(limit=2)], paths)

    def test_values_come_back_equal(self):
        for value in [2**63 - 1, -(2**63), {"snake_case": 9007199254740993}, "x\0y", "\\\ud83e", None, []]:
            self.workflow.put("shared/value", value)
            self.assertEqual(self.workflow.get("shared/value")["value"], value)

    def test_bad_input_is_refused_and_writes_nothing(self):
        for value in [float("nan"), {1, 2}, b"bytes"]:
            with self.assertRaisesRegex(errors.InvalidRequest, "not JSON"):
                self.workflow.put("shared/value", value)
        for path in ["", "..", "shared/\ud83e"]:
            with self.assertRaisesRegex(errors.InvalidRequest, "`path`"):
                self.workflow.put(path, 1)
        with self.assertRaisesRegex(errors.InvalidRequest, "ifVersion"):
            self.workflow.put("shared/value", 1, if_verison=0)
        with self.assertRaisesRegex(errors.InvalidRequest, "returned None"):
            self.workflow.update("shared/value", lambda items: items.append(1), default=[])
        self.assertEqual(self.workflow.state()["seq"], 1)

    def test_a_commit_applies_whole_or_raises_the_class_of_its_code(self):
        version = self.workflow.put("shared/a", 1)["version"]
        ops = [
            {"op": "write", "path": "notes", "value": "n"},
            {"op": "delete", "path": "shared/a", "ifVersion": 1},
        ]
        with self.assertRaises(errors.VersionConflict) as caught:
            self.workflow.commit(ops)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.code, error.status, error.problem["opIndex"]), ("version_conflict", 409, 1))
        self.workflow.commit(ops[:1], reads={"shared/a": version})
        self.workflow.delete("shared/a", if_version=version)
        self.assertEqual(self.workflow.state()["fields"], {"notes": ["n"]})
        self.assertEqual(len(self.workflow.history("shared/a").all()), 2)

    def test_every_code_of_the_server_has_a_class(self):
        schemas = self.board.call("GET /openapi.json")["components"]["schemas"]
        codes = set(schemas["Problem"]["properties"]["code"]["enum"])
        self.assertEqual(set(errors.BY_CODE), codes | {"unreachable", "bad_reply", "stopped"})

    def test_threads_that_share_a_client_lose_no_update(self):
        def add(_):
            return self.workflow.update("shared/count", lambda count: count + 1, default=2**62)["value"]

        with ThreadPoolExecutor(6) as threads:
            self.assertCountEqual(threads.map(add, range(18)), range(2**62 + 1, 2**62 + 19))

    def test_update_starts_again_even_where_stale_writes_overwrite(self):
        workflow = self.board.create_workflow(fields={"count": {"onConflict": "overwrite"}})

        def change(count):
            if count == 0:
                workflow.put("count", 10)
            return count + 1

        self.assertEqual(workflow.update("count", change, default=0)["value"], 11)
        with self.assertRaisesRegex(errors.VersionConflict, "each of 2 attempts"):
            workflow.update("count", lambda count: workflow.put("count", count + 1), attempts=2)


class OtherCalls(BoardCase):
    def test_an_agent_with_a_unicode_name_has_only_its_own_rights(self):
        self.assertEqual(self.board.as_agent("研究员").whoami()["agent"], "研究员")
        with self.assertRaises(errors.Forbidden):
            self.workflow.as_agent("研究员").put("shared/plan", 1)
        self.assertEqual(self.board.whoami()["agent"], "admin")

    def test_a_query_takes_times_and_booleans(self):
        self.workflow.put("shared/a", 1)
        self.assertEqual(len(self.workflow.audit(since=datetime(2001, 1, 1, tzinfo=timezone.utc)).all()), 2)
        self.assertNotIn("value", self.workflow.fields(values=False).all()[0])

    def test_artifacts_take_text_bytes_and_pipes(self):
        artifacts, data = self.workflow.artifacts, bytes(range(256)) * 3000
        source = f"artifact:data@{artifacts.put('data', data)['version']}"
        artifacts.put("报告/content", "潮汐", from_=[source])
        reader, writer = os.pipe()
        os.write(writer, b"piped")
        os.close(writer)
        with open(reader, "rb") as pipe:
            artifacts.put("piped", pipe)
        self.assertEqual(b"".join(artifacts.stream("data")), data)
        self.assertEqual(artifacts.content("报告/content").decode(), "潮汐")
        self.assertEqual(artifacts.content("piped"), b"piped")
        self.assertEqual(artifacts.get("报告/content")["from"], [source])
        self.assertEqual(len(artifacts.list().all()), 3)
        with self.assertRaisesRegex(errors.InvalidRequest, '"rb"'):
            artifacts.put("text", io.StringIO("text"))

    def test_a_large_upload_that_is_refused_early_gives_the_reason(self):
        self.workflow.artifacts.put("large", b"first")
        with self.assertRaises(errors.VersionConflict):
            self.workflow.artifacts.put("large", bytes(32 << 20), if_version=0)

    def test_memories_are_kept_found_and_forgotten(self):
        memories = self.workflow.memories
        written = memories.remember("user:42", "Lives in Lisbon", key="home")
        self.assertEqual(memories.search("Lisbon", scope="user:42")[0]["id"], written["id"])
        self.assertEqual(memories.get(written["id"])["key"], "home")
        file = b"".join(memories.export("user:42"))
        # The tests may run more than once on one server.
        other = f"user:{self.workflow.id}"
        self.assertEqual(memories.import_memories(other, file), {"imported": 1, "skipped": 0})
        memories.remember(other, "Lives in Faro", occurred_at="2020-01-01", episode="e", dedupe=True)
        self.assertEqual(len(memories.search("lives", scope=other, until="2020-01-01")), 1)
        memories.forget(written["id"])
        self.assertEqual(self.board.memories.list("user:42").all(), [])

    def test_a_url_and_token_work_as_people_paste_them(self):
        for url in [f" {self.board.url}/v1/\n", self.board.url.removeprefix("http://")]:
            self.assertTrue(Stateboard(url, f"\ufeffBearer {TOKEN}\r\n").whoami()["admin"])

    def test_the_reply_types_name_only_members_that_the_server_has(self):
        schemas = self.board.call("GET /openapi.json")["components"]["schemas"]
        kinds = {name: kind for name, kind in vars(replies).items() if name in schemas}
        self.assertGreater(len(kinds), 10)
        for name, kind in kinds.items():
            self.assertLessEqual(kind.__required_keys__, set(schemas[name]["required"]), name)
            self.assertLessEqual(kind.__optional_keys__, set(schemas[name]["properties"]), name)


class Package(unittest.TestCase):
    def test_its_version_is_the_servers(self):
        version = re.search(r'"version": ("[^"]+")', (ROOT / "package.json").read_text())[1]
        self.assertIn(f"\nversion = {version}\n", (ROOT / "clients/python/pyproject.toml").read_text())
