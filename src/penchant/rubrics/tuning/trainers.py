"""DPO for a person's adapter (TAHI), and GRPO for the rubric generator (PARL)."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, NamedTuple

import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, PrinterCallback, set_seed
from trl import DPOConfig, DPOTrainer, GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from penchant.errors import InvalidInputError, ModelError
from penchant.rubrics.tuning import generator

RANK, BETA, LEARNING_RATE = 32, 0.5, 5e-5
GROUP, LONGEST_RULES, TEMPERATURE, GRPO_RATE = 8, 48, 0.8, 2e-4
MOST_TASKS, TESTS_EACH = 300, 6
MOST_TOKENS = 4096

log = logging.getLogger("penchant")


def train_adapter(
    pairs: Sequence[Mapping[str, Any]], base: str, folder: Path, epochs: int | None
) -> None:
    with _adapting(base, folder, torch.float32) as (model, tokenizer, common):
        settings = DPOConfig(
            **common,
            beta=BETA,
            max_length=None,
            learning_rate=LEARNING_RATE,
            num_train_epochs=epochs or (8 if len(pairs) < 10 else 3),
            per_device_train_batch_size=2,
            # DPO alone can make both texts less likely, and the model's writing worse.
            loss_type=["sigmoid", "sft"],
        )
        _run(DPOTrainer, model, tokenizer, settings, _short_enough(pairs, model, tokenizer))


def _short_enough(pairs: Sequence[Mapping[str, Any]], model: Any, tokenizer: Any) -> list[Any]:
    """A pair is never cut, since the edit may be in the part that would go."""
    limit = min(getattr(model.config, "max_position_embeddings", MOST_TOKENS), MOST_TOKENS)

    def fits(pair: Mapping[str, Any]) -> bool:
        chats = (pair["prompt"] + pair[side] for side in ("chosen", "rejected"))
        texts = (tokenizer.apply_chat_template(chat, tokenize=False) for chat in chats)
        return all(len(tokenizer.encode(text)) <= limit for text in texts)

    if not (kept := [*filter(fits, pairs)]):
        raise InvalidInputError(f"Every edit is longer than {limit:,} tokens, with its request.")
    if left_out := len(pairs) - len(kept):
        log.warning("%d of the edits are longer than %d tokens, and are left out.", left_out, limit)
    return kept


class Rewards(NamedTuple):
    steps: list[float]
    """The mean at each step of GRPO."""
    before: list[float]
    after: list[float]
    """For each task on the authors that were held out: the mean, before GRPO and after it."""


def train_generator(
    authors: Mapping[str, Sequence[str]],
    base: str,
    folder: Path,
    *,
    variant: Literal["A", "B"],
    warm_up: int,
    steps: int,
    batch: int = 1,
    held_out: Mapping[str, Sequence[str]] | None = None,
) -> Rewards:
    """Each step of GRPO compares a group of replies to each of `batch` tasks.

    A small model writes no rule that can be checked, which leaves GRPO nothing to prefer. So it
    first imitates rules that were found by counting, for `warm_up` steps.
    """
    tasks = list(generator.tasks(authors, min(max(2 * warm_up, steps * batch), MOST_TASKS), seed=0))
    tests = list(generator.tasks(held_out, TESTS_EACH * len(held_out), seed=1)) if held_out else []
    rewards: list[float] = []

    def reward(completions: list[Any], own: list[Any], rivals: list[Any], **_: Any) -> list[float]:
        replies = (one[0]["content"] for one in completions)
        given = [
            generator.reward_of(*one, variant) for one in zip(replies, own, rivals, strict=True)
        ]
        rewards.append(fmean(given))
        return given

    with _adapting(base, folder, _fastest_precision()) as (model, tokenizer, common):
        if warm_up:
            imitation = SFTConfig(
                **common,
                max_steps=warm_up,
                max_length=None,
                learning_rate=1e-3,
                per_device_train_batch_size=2,
            )
            examples = [{key: one[key] for key in ("prompt", "completion")} for one in tasks]
            _run(SFTTrainer, model, tokenizer, imitation, examples)
        before = [*_rewards_on(tests, model, tokenizer, variant)]
        settings = GRPOConfig(
            **common,
            max_steps=steps,
            learning_rate=GRPO_RATE,
            num_generations=GROUP,
            per_device_train_batch_size=GROUP * batch,
            max_completion_length=LONGEST_RULES,
            temperature=TEMPERATURE,
        )
        prompts = [{key: one[key] for key in ("prompt", "own", "rivals")} for one in tasks]
        _run(GRPOTrainer, model, tokenizer, settings, prompts, reward_funcs=reward)
        return Rewards(rewards, before, [*_rewards_on(tests, model, tokenizer, variant)])


def _rewards_on(
    tasks: Sequence[Mapping[str, Any]], model: Any, tokenizer: Any, variant: Literal["A", "B"]
) -> Iterator[float]:
    """The mean reward of a few replies to each task."""
    model.eval()
    for some in (tasks[at : at + TESTS_EACH] for at in range(0, len(tasks), TESTS_EACH)):
        asked = tokenizer.apply_chat_template(
            [task["prompt"] for task in some for _ in range(generator.REPLIES)],
            add_generation_prompt=True,
            tokenize=False,
        )
        inputs = tokenizer(asked, padding=True, padding_side="left", return_tensors="pt")
        sampling = {"do_sample": True, "temperature": TEMPERATURE, "use_cache": True}
        output = model.generate(**inputs.to(model.device), max_new_tokens=LONGEST_RULES, **sampling)
        new = output[:, inputs["input_ids"].shape[1] :]
        replies = iter(tokenizer.batch_decode(new, skip_special_tokens=True))
        for task in some:
            own = islice(replies, generator.REPLIES)
            yield fmean(generator.reward_of(r, task["own"], task["rivals"], variant) for r in own)


def _fastest_precision() -> torch.dtype:
    """Half precision is far slower on a CPU that lacks it."""
    has_half = torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if has_half else torch.float32


@contextmanager
def _adapting(
    base: str, folder: Path, precision: torch.dtype
) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    """The base model with a new adapter, which is saved in `folder` afterwards."""
    set_seed(0)
    try:
        tokenizer = AutoTokenizer.from_pretrained(base)
        model = AutoModelForCausalLM.from_pretrained(base, dtype=precision)
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot load the base model {base}: {error}") from error
    lora = LoraConfig(r=RANK, lora_alpha=RANK, target_modules="all-linear", task_type="CAUSAL_LM")
    adapted, on_cpu = get_peft_model(model, lora), not torch.accelerator.is_available()
    with tempfile.TemporaryDirectory(prefix="penchant-") as scratch:
        quiet = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True}
        machine = {"use_cpu": on_cpu, "bf16": False, "gradient_checkpointing": not on_cpu}
        yield adapted, tokenizer, {"output_dir": scratch, **quiet, **machine}
    adapted.save_pretrained(folder, selected_adapters=["default"])
    tokenizer.save_pretrained(folder)


def _run(
    trainer: Any, model: Any, tokenizer: Any, settings: Any, rows: Sequence[Any], **more: Any
) -> None:
    data = Dataset.from_list(list(rows))
    run = trainer(
        model=model, args=settings, train_dataset=data, processing_class=tokenizer, **more
    )
    run.remove_callback(PrinterCallback)
    run.train()
