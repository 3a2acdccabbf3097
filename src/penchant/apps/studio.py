"""The graphs that `langgraph.json` names. The server brings its own checkpointer."""

import tempfile

from penchant import Penchant
from penchant.simulators.dialogue import dialogue_graph

_agent = Penchant()
loop = _agent.graph.copy({"checkpointer": None})

_scratch = tempfile.TemporaryDirectory(prefix="penchant-")
simulation = dialogue_graph(Penchant(home=_scratch.name, environment={}))
