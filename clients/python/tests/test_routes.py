import copy
import inspect
import json
import pickle
import re
import typing
from contextlib import suppress
from unittest import mock

from support import ROOT, AsyncBoardCase, in_both_forms, server_url

from stateboard import AsyncListing, AsyncStateboard, AsyncWatch, errors

load_tests = in_both_forms(globals())

GENERAL = {"call", "list", "stream", "work", "close", "as_agent", "with_lease", "workflow"}


class Sent(Exception):
    pass


def camel(name):
    return re.sub(r"_([a-z]?)", lambda found: found[1].upper(), name)


def keywords_of(method):
    """With those of its `**options: Unpack[…]`."""
    for name, parameter in inspect.signature(method).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in typing.get_args(parameter.annotation):
                yield from options.__annotations__
        else:
            yield name


def methods_of(board):
    workflow = board.workflow("any")
    for owner in [board, workflow, board.memories, workflow.artifacts]:
        for name, method in inspect.getmembers(owner, inspect.ismethod):
            if not name.startswith("_") and not (name in GENERAL and owner in (board, workflow)):
                yield method


class AsyncCoverage(AsyncBoardCase):
    async def route_of(self, method):
        """The first request that it would send."""
        parameters = inspect.signature(method).parameters.values()
        required = [
            "x" for each in parameters if each.default is each.empty and each.kind is not each.VAR_KEYWORD
        ]
        prepare = f"{type(self.board._transport).__module__}.prepare"
        with mock.patch(prepare, side_effect=Sent) as prepared, suppress(Sent):
            result = method(*required)
            if isinstance(result, AsyncListing | AsyncWatch | typing.AsyncGenerator):
                async for _ in result:
                    pass
            else:
                await result
        return prepared.call_args.args[1].replace("{_workflow}", "{id}")

    async def test_every_route_has_a_typed_method_that_takes_all_its_members(self):
        document = json.loads((ROOT / "openapi/openapi.json").read_text("utf-8"))
        operations = {
            f"{verb.upper()} {path}": operation
            for path, verbs in document["paths"].items()
            for verb, operation in verbs.items()
        }
        taken = {}
        for method in methods_of(self.board):
            self.assertIsNot(inspect.signature(method).return_annotation, inspect.Signature.empty)
            taken.setdefault(await self.route_of(method), set()).update(map(camel, keywords_of(method)))
        self.assertEqual(set(taken), set(operations))
        for route, operation in operations.items():
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            schema = document["components"]["schemas"].get(
                body.get("schema", {}).get("$ref", "").split("/")[-1], {}
            )
            query = [each["name"] for each in operation.get("parameters", []) if each["in"] == "query"]
            self.assertLessEqual({*schema.get("properties", []), *query}, taken[route], route)


class AsyncMethods(AsyncBoardCase):
    async def test_approvals_budgets_tokens_and_status(self):
        workflow = await self.board.create_workflow(agents={"owner": {}}, budgets={"usd": {"limit": 5}})
        token = await self.board.create_token("owner", workflow=workflow.id)
        await workflow.request_approval("ship", "Ship it?", ["owner"])
        async with AsyncStateboard(server_url(), token["token"]) as owner:
            self.assertEqual([item["id"] async for item in owner.attention()], ["ship"])
            await workflow.create_task("pack")
            self.assertEqual([task["workflow"] async for task in owner.tasks(status="ready")], [workflow.id])
            self.assertEqual([row["tasks"] async for row in owner.stats(by="template")], [{"ready": 1}])
            approval = await owner.workflow(workflow.id).decide("ship", "approve")
        budget = await workflow.spend_budget("usd", 2, idempotency_key=workflow.id)
        await workflow.spend_budget("usd", 2, idempotency_key=workflow.id)
        await workflow.set_status("paused")
        status = await workflow.status()
        self.assertEqual((approval["status"], budget["remaining"]), ("approved", 3))
        self.assertEqual((status["status"], status["budgets"][0]["spent"]), ("paused", 2))

    async def test_a_client_that_is_pickled_or_copied_keeps_its_agent(self):
        ana = self.board.as_agent("ana")
        for other in [pickle.loads(pickle.dumps(ana)), copy.deepcopy(ana)]:
            async with other:
                self.assertEqual(await other.whoami(), await ana.whoami())

    async def test_both_kinds_of_patch_and_a_diff(self):
        first = await self.workflow.put("shared/a", {"list": [], "old": 1})
        await self.workflow.patch("shared/a", {"old": None}, if_version=first["version"])
        await self.workflow.patch("shared/a", [{"op": "add", "path": "/list/-", "value": 1}])
        field = await self.workflow.get("shared/a")
        self.assertEqual(field["value"], {"list": [1]})
        self.assertEqual([each["path"] async for each in self.workflow.diff(from_="1")], ["shared/a"])

    async def test_an_export_is_imported_under_another_id(self):
        await self.workflow.append("notes", "kept")
        export = b"".join([piece async for piece in self.workflow.export()])
        imported = await self.board.import_workflow(export, id=f"{self.workflow.id}-copy")
        state = await self.board.workflow(imported["id"]).state()
        self.assertEqual(state["fields"], {"notes": ["kept"]})
        await self.workflow.purge()
        with self.assertRaises(errors.NotFound):
            await self.workflow.status()

    async def test_a_webhook_on_a_private_address_is_refused(self):
        with self.assertRaisesRegex(errors.InvalidRequest, "STATEBOARD_WEBHOOK_ALLOW"):
            await self.board.create_webhook(server_url(), ["task.*"], labels=["refund"])
        self.assertEqual([each async for each in self.board.webhooks()], [])

    async def test_a_cascade_purges_forks(self):
        fork = await self.workflow.fork()
        plan = await self.workflow.purge(cascade=True, dry_run=True)
        self.assertEqual([each["id"] for each in plan["workflows"]], [self.workflow.id, fork["id"]])
        self.assertEqual((await self.workflow.purge(cascade=True))["purged"], 2)
        with self.assertRaises(errors.NotFound):
            await self.board.workflow(fork["id"]).status()

    async def test_metrics_and_mcp_are_not_json(self):
        self.assertIn("# TYPE ", await self.board.metrics())
        pong = await self.board.call_mcp({"jsonrpc": "2.0", "id": 1, "method": "ping"})
        self.assertEqual(pong["result"], {})
        self.assertIsNone(
            await self.board.call_mcp({"jsonrpc": "2.0", "method": "notifications/initialized"})
        )
