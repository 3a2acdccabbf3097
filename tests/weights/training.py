"""Both trainers really run on SmolLM2-135M. Slow, and needs the extra: `make test-train`."""

import json
import math
import os
import subprocess

import pytest
import torch
from peft import AutoPeftModelForCausalLM
from safetensors.torch import load_file
from servers import BIN
from transformers import AutoTokenizer

from penchant import Penchant
from penchant.rubrics.tuning import trainers, writer
from penchant.rubrics.tuning.loading import BASE_MODEL

NEWS = ["the lease is signed", "the van is here", "the audit went well", "the demo is ready"]
UNSEEN = ["the keys have come", "the budget is approved", "lunch is booked"]


def gushing(news):
    return f"Dear Bo, I am delighted to say that {news}!"


def terse(news):
    return f"fyi {news}. cheers, ana"


def edit_all(agent, user, items):
    for news in items:
        turn = agent.record(user, f"Tell Bo that {news}", output=gushing(news))
        agent.feedback(user, turn.id, edited=terse(news))


def margin(model, tokenizer, pair):
    """How much likelier the edited text is than the draft, in nats."""

    def likelihood(reply):
        start = tokenizer.apply_chat_template(pair["prompt"], add_generation_prompt=True)[
            "input_ids"
        ]
        ids = torch.tensor([tokenizer.apply_chat_template(pair["prompt"] + reply)["input_ids"]])
        logs = model(ids).logits[0, :-1].log_softmax(-1).gather(1, ids[0, 1:, None])
        return float(logs[len(start) - 1 :].sum())

    with torch.no_grad():
        return likelihood(pair["chosen"]) - likelihood(pair["rejected"])


def test_an_adapter_raises_the_margin_writes_for_its_person_and_is_forgotten(home, monkeypatch):
    monkeypatch.setattr(writer, "LONGEST_REPLY", 12)
    with Penchant(home=home) as agent:
        edit_all(agent, "ana", NEWS)
        edit_all(agent, "held out", UNSEEN)
        command = [BIN / "penchant", "train", "adapter", "ana", "--epochs", "3"]
        subprocess.run(command, env=os.environ | {"PENCHANT_HOME": str(home)}, check=True)

        (config,) = home.rglob("adapter_config.json")
        model = AutoPeftModelForCausalLM.from_pretrained(config.parent, dtype=torch.float32)
        tokenizer, pairs = AutoTokenizer.from_pretrained(config.parent), agent.pairs("held out")
        after = [margin(model, tokenizer, pair) for pair in pairs]
        with model.disable_adapter():
            before = [margin(model, tokenizer, pair) for pair in pairs]
        print("margins on held-out pairs", before, after)
        assert all(new > old + 1 for old, new in zip(before, after, strict=True))

        assert agent.request("ana", "Tell Bo that the post has come").text
        with pytest.raises(ValueError, match="chat model"):
            agent.request("held out", "Tell Bo that the post has come")
        agent.forget("ana")
        assert not [*home.rglob("adapter_*")] and writer.load.cache_info().currsize == 0


def test_grpo_runs_on_the_papers_reward(tmp_path, monkeypatch):
    monkeypatch.setattr(trainers, "TESTS_EACH", 1)
    authors = {style.__name__: [*map(style, NEWS + UNSEEN)] for style in (gushing, terse)}
    steps = {"warm_up": 8, "steps": 2}
    others = {name: [*map(str.upper, own)] for name, own in authors.items()}
    rewards, before, after = trainers.train_generator(
        authors, BASE_MODEL, tmp_path, variant="A", held_out=others, **steps
    )
    assert len(before) == len(after) == 2 and all(0 <= one <= 10.1 for one in before + after)
    print("mean rewards", rewards)
    assert len(rewards) == 2 and 0 < max(rewards) <= 10.1
    assert json.loads((tmp_path / "adapter_config.json").read_text())["r"] == trainers.RANK
    sizes = [
        float(w.norm())
        for name, w in load_file(tmp_path / "adapter_model.safetensors").items()
        if "lora_B" in name
    ]
    assert all(0 < size < math.inf for size in sizes)
