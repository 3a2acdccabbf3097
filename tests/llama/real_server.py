"""`ChatOpenAI` against a real `llama-server` with SmolLM2-135M: `make test-llama`.

The model is too small to be right, so these test the protocol and the checks on its replies.
"""

import json
import shutil
import subprocess
from urllib.request import Request, urlopen

import pytest
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_openai import ChatOpenAI
from servers import free_port, wait_for
from smollm import write_gguf

from penchant import ModelError, Penchant, PenchantMiddleware


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program, port = shutil.which("llama-server"), free_port()
    assert program, "Install llama.cpp, so that llama-server is on the PATH."
    path = tmp_path_factory.mktemp("model") / "smollm.gguf"
    write_gguf("135M", path)
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--temp", "0"]
    with subprocess.Popen(
        [program, "--model", path, *options], stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_for(lambda: urlopen(f"http://127.0.0.1:{port}/health"), seconds=60)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def limited(url, tokens, **more):
    return ChatOpenAI(
        model="m", base_url=url, api_key="none", max_tokens=tokens, temperature=0, **more
    )


def test_whatever_it_reads_is_in_the_persons_words(url, home):
    with Penchant(home=home, model=limited(url, 1500)) as agent:
        for text in ("I love jazz.", "No nuts."):
            learned, held = agent.observe(text, text), agent.export(text)
            quotes = [claim["quote"] for one in held["evidence"] for claim in one.get("claims", [])]
            assert all(quote in text for quote in quotes)
            assert (quotes or learned.reason) and "unread" not in held


def test_a_statements_prompt_is_within_440_tokens_with_its_schema(url, home):
    class Counter(BaseCallbackHandler):
        def on_chat_model_start(self, serialized, messages, *, invocation_params, **_):
            self.schema = invocation_params["response_format"]["json_schema"]["schema"]

        def on_llm_end(self, response, **_):
            self.tokens = response.llm_output["token_usage"]["prompt_tokens"]

    counter = Counter()
    with Penchant(home=home, model=limited(url, 500, callbacks=[counter])) as agent:
        for value in ("aisle seats", "oat milk", "quiet hotels", "jazz"):
            agent.set_preference("ana", value, stance="liked")
        agent.observe("ana", "I love jazz.")
    body = json.dumps({"content": json.dumps(counter.schema, separators=(",", ":"))}).encode()
    schema = json.load(urlopen(Request(url.removesuffix("v1") + "tokenize", body)))["tokens"]
    print(f"messages: {counter.tokens} tokens; schema: {len(schema)}")
    assert counter.tokens + len(schema) <= 440


def test_it_asks_writes_and_streams_from_a_url(url, home):
    with Penchant(home=home, assistant_model=url) as agent:
        *tokens, turn = agent.stream("ana", "Say hello in one sentence.")
        if turn.question:
            *tokens, turn = agent.stream_answer("ana", turn.id, turn.question.choices[0])
    assert len(tokens) > 1
    assert (turn.status, turn.text) == ("done", "".join(tokens))


def test_a_reply_that_is_cut_off_is_an_error(url, home):
    with (
        Penchant(home=home, model=limited(url, 3)) as agent,
        pytest.raises(ModelError, match="cut off"),
    ):
        agent.observe("ana", "I love jazz.")


def test_the_middleware_on_a_real_model(url, home):
    with Penchant(home=home) as agent:
        app = create_agent(limited(url, 20), middleware=[PenchantMiddleware(agent)])
        replies = []
        for text in ("Name a style of music.", "I love jazz.", "Name a style of music."):
            replies += app.invoke({"messages": [text]}, context={"user_id": "ana"})["messages"][-1:]
            agent.flush()
        assert replies[2].usage_metadata["input_tokens"] > replies[0].usage_metadata["input_tokens"]
        turn = agent.turn("ana", replies[2].response_metadata["penchant_turn_id"])
        assert turn.text == replies[2].text.strip()
