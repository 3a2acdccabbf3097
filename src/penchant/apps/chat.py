"""A conversation in the terminal."""

import sys
import uuid

from penchant import Catalogue, InvalidInputError, ModelError, Penchant
from penchant.apps.display import console, plain, preferences_table, speak
from penchant.language.replies import range_of

FOR_ANOTHER = 'Say "another" for a different one.'
COMMANDS = "/show lists what I know of you, /forget ID erases one of those, and /quit ends."


def converse(agent: Penchant, user: str, options: Catalogue) -> None:
    known = len(agent.preferences(user))
    hello = f"Welcome back, {user}." if known else f"Hello, {user}."
    speak("penchant", f"{hello} {range_of(options)}")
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


def _reply(agent: Penchant, user: str, text: str, conversation: str, options: Catalogue) -> str:
    try:
        reply = agent.say(user, text, conversation=conversation, options=options)
    except (InvalidInputError, ModelError) as error:
        return str(error)
    return f"{reply.text}\n{FOR_ANOTHER}" if reply.choice else reply.text
