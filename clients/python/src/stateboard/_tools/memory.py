from pydantic import Field

from .. import AsyncWorkflow
from .tool import Call

SCOPES = '"project" (every agent), "agent:NAME" or "user:ID"'


class Remember(Call):
    """Keeps a lasting fact or lesson for later workflows. The state of the job in hand belongs in fields."""

    tool_name = "remember"
    text: str = Field(description="The fact, worded so that it makes sense alone.")
    scope: str | None = Field(None, description=f"Who can recall it: {SCOPES}. Only you, by default.")
    key: str | None = Field(None, description="A name for it. The same key replaces the earlier memory.")
    supersedes: str | None = Field(None, description="The id of a memory that this one corrects.")

    async def run(self, workflow: AsyncWorkflow) -> object:
        scope = self.scope or f"agent:{(await workflow.call('GET /v1/whoami'))['agent']}"
        written = await workflow.memories.remember(scope, self.text, key=self.key, supersedes=self.supersedes)
        return {**written, "scope": scope}


class Recall(Call):
    """Searches long-term memory, best match first."""

    tool_name = "recall"
    query: str = Field(description="A question, or a few words.")
    scope: str | None = Field(
        None, description=f"Where to look: {SCOPES}. By default, the project's and yours."
    )

    async def run(self, workflow: AsyncWorkflow) -> object:
        hits = await workflow.memories.search(self.query, scope=self.scope)
        return [
            {
                "text": hit["text"],
                "scope": hit["scope"],
                "key": hit["key"],
                "id": hit["id"],
                "date": (hit["occurredAt"] or hit["updatedAt"])[:10],
            }
            for hit in hits
        ]
