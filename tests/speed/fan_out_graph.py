"""The work of fan-out.js in LangGraph, saved by its SQLite checkpointer.

usage: fan_out_graph.py DATABASE CALLS PROGRAM...
"""

import operator
import subprocess
import sys
from typing import Annotated, TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Send

database, calls, *program = sys.argv[1:]


class State(TypedDict):
    replies: Annotated[list[str], operator.add]


def spread(_: State) -> list[Send]:
    return [Send("ask", f"Question {index}") for index in range(int(calls))]


def ask(prompt: str) -> State:
    ran = subprocess.run(program, input=prompt, capture_output=True, text=True, check=True)
    return {"replies": [ran.stdout]}


graph = StateGraph(State).add_node("ask", ask).add_conditional_edges(START, spread)
with SqliteSaver.from_conn_string(database) as saver:
    settings = {"configurable": {"thread_id": "1"}, "max_concurrency": 4}
    replies = graph.compile(checkpointer=saver).invoke({"replies": []}, settings)["replies"]
print(sum(map(len, replies)))
