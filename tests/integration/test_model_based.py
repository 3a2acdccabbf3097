"""Random calls, cancellations, restarts and forgets on both back ends, against a dictionary.

`PENCHANT_TEST_EXAMPLES=300 pytest tests/integration/test_model_based.py` runs it for longer.
"""

import asyncio
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from redis import Redis

from penchant import NotFoundError
from penchant.testing import offline_agent

EXAMPLES = int(os.environ.get("PENCHANT_TEST_EXAMPLES", 4))
WORDS = [f"zq{''.join(letters)}x" for letters in itertools.product("bcdfghjk", repeat=2)]
SAID = {f"No {word} for me": {word: "hard_limit"} for word in WORDS}
people = st.sampled_from(["ana", "ana:1", "bo"])
patience = st.sampled_from([None, None, 0, 0.001, 0.003, 0.01])


class Store(RuleBasedStateMachine):
    def __init__(self, redis_url):
        super().__init__()
        self.home, self.words = Path(tempfile.mkdtemp()), iter(WORDS)
        self.place = {"redis_url": redis_url, "namespace": uuid.uuid4().hex}
        self.agent = offline_agent(self.home, SAID, **self.place)
        self.owners, self.forgotten = {}, set()

    def teardown(self):
        self.agent.close()
        shutil.rmtree(self.home)

    def call(self, seconds, make):
        """Cancel it after that long. A call that was cancelled is made again."""

        async def run():
            with suppress(TimeoutError):
                return await asyncio.wait_for(make(), seconds)
            with suppress(NotFoundError):
                return await asyncio.wait_for(make(), 5)

        return asyncio.run(run())

    def new_limit(self, user):
        self.owners[word := next(self.words)] = user
        return word, f"No {word} for me"

    def held(self, user):
        return {one.value: one for one in self.agent.preferences(user) if one.stance.firm}

    @rule(user=people, seconds=patience)
    def observe(self, user, seconds):
        word, text = self.new_limit(user)
        self.call(seconds, lambda: self.agent.aobserve(user, text, event_id=word))

    @rule(user=people, seconds=patience)
    def publish(self, user, seconds):
        word, text = self.new_limit(user)
        event = {"type": "statement", "user": user, "text": text, "id": word}
        self.call(seconds, lambda: self.agent.apublish(event))
        self.agent.flush()

    @rule(user=people, seconds=patience, answers=st.booleans())
    def choose(self, user, seconds, answers):
        asked = {"options": ["tea", "cola"], "event_id": uuid.uuid4().hex}
        turn = self.call(seconds, lambda: self.agent.arequest(user, "A drink", **asked))
        if turn.question and answers:
            assert self.call(seconds, lambda: self.agent.aanswer(user, turn.id, "tea")).choice

    @rule(user=people, seconds=patience)
    def forget_a_limit(self, user, seconds):
        for word, limit in [*self.held(user).items()][:1]:
            self.agent.record(user, "Fill in the form", output=f"They avoid {word}.")
            self.call(seconds, lambda limit=limit: self.agent.aforget(user, limit.id))
            self.forgotten.add(word)

    @rule(user=people, seconds=patience)
    def forget_a_person(self, user, seconds):
        self.call(seconds, lambda: self.agent.aforget(user))
        self.forgotten |= {word for word, owner in self.owners.items() if owner == user}

    @rule()
    def restart(self):
        self.agent.close()
        self.agent = offline_agent(self.home, SAID, **self.place)

    @invariant()
    def each_person_has_just_their_own(self):
        for user in {*self.owners.values()}:
            own = {word for word, owner in self.owners.items() if owner == user} - self.forgotten
            export = json.dumps(self.agent.export(user))
            assert {*self.held(user)} == own == {word for word in self.owners if word in export}

    @invariant()
    def nothing_forgotten_is_stored(self):
        # A process that opened SQLite's files itself would lose its locks on them.
        stored = subprocess.run(
            ["cat", *self.home.glob("*.sqlite3*"), os.devnull], capture_output=True
        ).stdout
        if url := self.place["redis_url"]:
            with Redis.from_url(url) as redis:
                redis.config_set("rdbcompression", "no")
                keys = redis.keys(f"penchant:{self.place['namespace']}:*")
                stored += b"".join(key + (redis.dump(key) or b"") for key in keys)
        kept = {word for word in self.owners if word.encode() in stored}
        assert kept == self.owners.keys() - self.forgotten


@pytest.mark.parametrize("back_end", ["embedded", "redis"])
def test_nothing_is_lost_crossed_or_left(request, back_end):
    url = request.getfixturevalue("redis_server").url if back_end == "redis" else None
    how = settings(max_examples=EXAMPLES, stateful_step_count=30)
    run_state_machine_as_test(lambda: Store(url), settings=how)
