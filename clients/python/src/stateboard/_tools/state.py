from typing import Any, get_args

from pydantic import Field

from .. import AsyncWorkflow
from .._saved.document import Kind
from ..errors import TooLarge
from .tool import PAGE_ITEMS, Call, parse_json, without_none

CONTEXT_TOKENS = 4000
# A saved conversation holds earlier views, and would soon be all that a view shows.
SAVED_STATE = [f"agents/*/{kind}/**" for kind in get_args(Kind)]


class Context(Call):
    """Start here. Gives the workflow's goal, your task, open messages, decisions and the fields that
    you may read, each with its version."""

    tool_name = "context"
    task: str | None = Field(None, description="Your task, to add its inputs and its dependencies' results.")
    query: str | None = Field(None, description="Words for what you need most. It also finds memories.")

    async def run(self, workflow: AsyncWorkflow) -> object:
        view = await workflow.context(
            CONTEXT_TOKENS, task=self.task, query=self.query, exclude=SAVED_STATE, fit="passages"
        )
        return view["text"]


class Read(Call):
    """Reads one field with its version. Without `path`, lists the fields that you may read.
    While there is a `next`, call again with it as `cursor`."""

    tool_name = "read"
    path: str | None = Field(None, description='A field\'s path, such as "shared/plan".')
    cursor: str | None = Field(None, description="`next` from the previous page.")

    async def run(self, workflow: AsyncWorkflow) -> object:
        page = {"cursor": self.cursor or None, "limit": PAGE_ITEMS}
        if not self.path:
            return await workflow.call("GET W/fields", query={**page, "values": False})
        if not self.cursor:
            try:
                field = await workflow.get(self.path)
                if field.get("itemCount", 0) <= PAGE_ITEMS:
                    return field
            except TooLarge:
                pass
        return await workflow.call("GET W/items/{path}", params={"path": self.path}, query=page)


class FieldWrite(Call):
    path: str = Field(description='A field\'s path, such as "shared/plan".')
    valueJson: str = Field(description='The value as JSON text, such as {"steps": 2} or "some text".')
    ifVersion: int | None = Field(
        None, description="The version that you read, or 0 if the field must not exist yet."
    )

    def operation(self) -> dict[str, Any]:
        value = parse_json("valueJson", self.valueJson)
        return {
            "op": "write",
            "path": self.path,
            "value": value,
            **without_none({"ifVersion": self.ifVersion}),
        }


class Write(FieldWrite):
    """Writes a field. Most fields are replaced: read first and pass `ifVersion`, so that no other agent's
    work is lost. A list or counter field adds your value to what is there, so send only what is new.
    You can usually write under "agents/YOUR_NAME/"; for a field that you may not write, use propose."""

    tool_name = "write"
    lease: str | None = Field(None, description="The lease token from claim_task, if this is a task's work.")
    reason: str | None = Field(None, description="Why, in one sentence. It is kept in the audit log.")

    async def run(self, workflow: AsyncWorkflow) -> object:
        commit = await workflow.commit([self.operation()], lease=self.lease, reason=self.reason)
        return commit["results"][0]


class Propose(FieldWrite):
    """Suggests a value for a field that another agent owns. Nothing changes until the owner accepts it."""

    tool_name = "propose"
    reason: str = Field(description="Why, in one sentence.")

    async def run(self, workflow: AsyncWorkflow) -> object:
        return await workflow.call(
            "POST W/proposals", body={"ops": [self.operation()], "reason": self.reason}
        )
