"""Scripted agents research two topics at once, and a third sums up. No model is called.

Run it with STATEBOARD_TOKEN set to an admin token, and STATEBOARD_URL if the server is not local.
"""

import sys

from stateboard import Job, Stateboard, StateboardError

FACTS = {"moon": "The moon pulls the sea.", "sun": "The sun adds spring tides."}


def research(job: Job) -> str:
    job.stage({"op": "write", "path": "findings", "value": FACTS[job.task["input"]]})
    return "found"


def summarize(job: Job) -> int:
    findings = sorted(job.inputs["findings"]["value"])
    return job.workflow.artifacts.put("report.txt", " ".join(findings))["version"]


def main(board: Stateboard) -> None:
    workflow = board.create_workflow(
        goal="Explain the tides",
        agents={"researcher": {}, "writer": {}},
        fields={"findings": {"write": ["researcher"], "reducer": "union"}},
    )
    for topic in FACTS:
        workflow.create_task(topic, input=topic, assignee=["researcher"])
    workflow.create_task("report", depends_on=list(FACTS), inputs=["findings"], assignee=["writer"])

    workflow.as_agent("researcher").work(research, concurrency=2, until_idle=True)
    workflow.as_agent("writer").work(summarize, until_idle=True)

    for task in workflow.tasks():
        print(f"{task['id']}: {task['status']}")
    print(workflow.artifacts.content("report.txt").decode())


if __name__ == "__main__":
    try:
        with Stateboard() as connected:
            main(connected)
    except StateboardError as error:
        sys.exit(str(error))
