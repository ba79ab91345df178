"""Saves the thread that thread.suite.js builds in JavaScript, and prints its workflow's id."""

from langchain_core.messages import AIMessage, RemoveMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

from stateboard.langgraph import StateboardSaver


class State(MessagesState):
    plan: dict[str, str]


def planner(state):
    call = {"id": "call", "name": "tide_table", "args": {"harbour": "Brest"}}
    messages = [AIMessage("Let me look.", tool_calls=[call]), AIMessage("Scratch that", id="scratch")]
    return {"plan": {"harbour": "Brest"}, "messages": messages}


def tools(state):
    return {"messages": [ToolMessage("Pleine mer à 06:12", tool_call_id="call"), RemoveMessage(id="scratch")]}


def review(state):
    interrupt("Send it?")


saver = StateboardSaver()
builder = StateGraph(State).add_sequence([planner, tools, review]).add_edge(START, "planner")
builder.compile(checkpointer=saver).invoke(
    {"messages": [("user", "When is <b>high</b> tide?")]}, {"configurable": {"thread_id": "python"}}
)
print(saver.workflow_id("python"))
