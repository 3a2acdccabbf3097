"""Show Penchant's work in a host's trace, and keep it out of the host's thread and stream."""

import contextvars

from langchain_core.callbacks import CallbackManager
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tracers._streaming import _StreamingCallbackHandler


def traced_context() -> contextvars.Context:
    """The caller's context, in which only the callbacks are left of any run that it is in."""
    context = contextvars.copy_context()
    if (host := var_child_runnable_config.get()) is None:
        return context
    callbacks = host.get("callbacks") or []
    if isinstance(callbacks, list):
        callbacks = CallbackManager(callbacks, callbacks)
    quiet = callbacks.copy()
    for handler in callbacks.handlers:
        if isinstance(handler, _StreamingCallbackHandler):
            quiet.remove_handler(handler)
    context.run(var_child_runnable_config.set, {"callbacks": quiet})
    return context


def is_traced() -> bool:
    """Whether a run that started now would be reported to anyone."""
    host = var_child_runnable_config.get() or {}
    return bool(CallbackManager.configure(host.get("callbacks")).handlers)
