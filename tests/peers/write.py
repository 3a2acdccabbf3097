"""Have mem0 and LangMem write the files beside this one, as docs/moving.md tells people to.

Run it from the root with `PYTHONPATH=tests .venv-peers/bin/python tests/peers/write.py`.
"""

import json
import os
import tempfile
from pathlib import Path

os.environ["MEM0_TELEMETRY"] = "False"

from chat_server import ChatServer, Reply
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_openai import ChatOpenAI
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_memory_store_manager
from mem0 import Memory

HERE = Path(__file__).parent
SAID = [("ana", "User is allergic to peanuts"), ("ana", "Loves jazz"), ("bo", "User lives in York")]

with ChatServer() as server, tempfile.TemporaryDirectory() as folder:
    model = {"model": "m", "openai_base_url": server.url, "api_key": "none"}
    embedder = {"model": DeterministicFakeEmbedding(size=8)}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": "chroma", "config": {"path": folder}},
            "llm": {"provider": "openai", "config": model},
            "embedder": {"provider": "langchain", "config": embedder},
            "history_db_path": f"{folder}/history.db",
        }
    )
    for user, text in SAID:
        server.script(text=[{"memory": [{"id": "0", "text": text, "attributed_to": "user"}]}])
        memory.add(text, user_id=user)
    found = (memory.get_all(filters={"user_id": user}, top_k=10_000) for user in ("ana", "bo"))
    (HERE / "mem0.json").write_text(
        json.dumps([m for one in found for m in one["results"]], indent=1)
    )

    store = InMemoryStore()
    chat = ChatOpenAI(model="m", base_url=server.url, api_key="none")
    manager = create_memory_store_manager(chat, store=store)
    for user, text in SAID[::2]:
        function = {"name": "Memory", "arguments": json.dumps({"content": text})}
        server.script(
            text=[Reply(tool_calls=[{"id": "1", "type": "function", "function": function}])]
        )
        messages = {"messages": [{"role": "user", "content": text}]}
        manager.invoke(messages, {"configurable": {"langgraph_user_id": user}})
    create_manage_memory_tool(("memories", "ana"), store=store).invoke({"content": SAID[1][1]})
    items = [item.dict() for item in store.search((), limit=1_000_000)]
    (HERE / "langmem.json").write_text(json.dumps(items, indent=1))
