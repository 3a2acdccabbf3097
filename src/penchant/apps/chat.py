"""A conversation in the terminal."""

import sys
import uuid
from collections.abc import Sequence

from penchant import InvalidInputError, ModelError, Option, Penchant
from penchant.apps.display import console, lesson, outcome, plain, preferences_table, speak

COMMANDS = "/show lists what I know of you, /forget ID erases one of those, and /quit ends."


def converse(agent: Penchant, user: str, options: Sequence[Option]) -> None:
    known = len(agent.preferences(user))
    hello = f"Welcome back, {user}." if known else f"Hello, {user}."
    speak("penchant", f"{hello} {_offer(options)}")
    console.print(f"Ask for one, correct me, or tell me what you like. {COMMANDS}", style="dim")
    conversation = uuid.uuid4().hex
    while True:
        try:
            text = console.input(plain(f"{'you':>9}  ", "bold green")).strip()
        except (EOFError, KeyboardInterrupt):
            console.print()
            return
        if not sys.stdin.isatty():
            console.print(plain(text))
        if text.lower() in ("/quit", "/exit", "quit", "exit"):
            return
        command, _, argument = text.partition(" ")
        if command == "/show":
            _show(agent, user)
        elif command == "/forget":
            speak("penchant", _forget(agent, user, argument.strip()))
        elif text.startswith("/"):
            speak("penchant", COMMANDS)
        elif text:
            speak("penchant", _reply(agent, user, text, conversation, options))


def _show(agent: Penchant, user: str) -> None:
    if known := agent.preferences(user):
        console.print(preferences_table(known))
    else:
        speak("penchant", "I know nothing yet.")


def _forget(agent: Penchant, user: str, preference_id: str) -> str:
    known = {one.id: one.text for one in agent.preferences(user)}
    if preference_id not in known:
        return "Type /forget and an id from /show."
    agent.forget(user, preference_id)
    return f"Forgotten: {known[preference_id]}."


def _reply(
    agent: Penchant, user: str, text: str, conversation: str, options: Sequence[Option]
) -> str:
    try:
        reply = agent.say(user, text, conversation=conversation, options=options)
    except (InvalidInputError, ModelError) as error:
        return str(error)
    if reply.turn:
        return outcome(reply.turn)
    if reply.learned:
        return lesson(reply.learned)
    if reply.intent == "feedback":
        return "Noted."
    if reply.intent == "request":
        return f"I can't help with that one. {_offer(options)}\n{COMMANDS}"
    return "" if reply.learned is None else lesson(reply.learned)


def _offer(options: Sequence[Option]) -> str:
    kinds = ", ".join(dict.fromkeys(option.kind for option in options if option.kind))
    return f"I can choose among {len(options)} things{kinds and f': {kinds}'}."
