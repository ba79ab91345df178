"""Runs graphs for `python.js`: a line of JSON in for each run, and one out."""

import base64
import json
import os
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import END, START, MessagesState, StateGraph

from stateboard import Stateboard
from stateboard.langgraph import StateboardSaver


def reply(state: MessagesState) -> dict[str, Any]:
    return {"messages": [AIMessage(base64.b64encode(os.urandom(150)).decode())]}


def run_graphs(saver: BaseCheckpointSaver[Any], steps: int, durability: Any, until: float) -> int:
    """Runs one new thread after another, and gives the number of steps."""
    builder = StateGraph(MessagesState).add_node(reply).add_edge(START, "reply")
    builder.add_conditional_edges("reply", lambda state: "reply" if len(state["messages"]) < steps else END)
    graph, done = builder.compile(checkpointer=saver), 0
    while not done or time.monotonic() < until:
        config: RunnableConfig = {"configurable": {"thread_id": uuid.uuid4().hex}}
        done += len(graph.invoke({"messages": []}, config, durability=durability)["messages"])
    assert len(graph.get_state(config).values["messages"]) == steps, "the last thread was not saved whole"
    return done


def measure(
    url: str, threads: int, steps: int, durability: str, seconds: float, token: str = ""
) -> dict[str, float]:
    with ExitStack() as stack:
        savers: list[BaseCheckpointSaver[Any]]
        if token:
            savers = [StateboardSaver(stack.enter_context(Stateboard(url, token)))] * threads
        else:
            # One each, since a PostgresSaver runs one query at a time even when it has a pool.
            peers = [stack.enter_context(PostgresSaver.from_conn_string(url)) for _ in range(threads)]
            peers[0].setup()
            savers = [*peers]
        pool, started = stack.enter_context(ThreadPoolExecutor(threads)), time.monotonic()
        done = sum(pool.map(lambda saver: run_graphs(saver, steps, durability, started + seconds), savers))
        return {"steps": done, "rate": done / (time.monotonic() - started)}


for line in sys.stdin:
    print(json.dumps(measure(**json.loads(line))), flush=True)
