"""DPO for a person's adapter (TAHI), and GRPO for the rubric generator (PARL)."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, PrinterCallback, set_seed
from trl import DPOConfig, DPOTrainer, GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from penchant.errors import InvalidInputError, ModelError
from penchant.rubrics.tuning import generator

RANK, BETA, LEARNING_RATE = 32, 0.5, 5e-5
GROUP = 4
MOST_TOKENS = 4096

log = logging.getLogger("penchant")


def train_adapter(
    pairs: Sequence[Mapping[str, Any]], base: str, folder: Path, epochs: int | None
) -> None:
    with _adapting(base, folder) as (model, tokenizer, common):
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


def train_generator(
    authors: Mapping[str, Sequence[str]],
    base: str,
    folder: Path,
    *,
    variant: Literal["A", "B"],
    warm_up: int,
    steps: int,
) -> list[float]:
    """Returns the mean reward at each step.

    A small model writes no rule that can be checked, which leaves GRPO nothing to prefer. So it
    first imitates rules that were found by counting, for `warm_up` steps.
    """
    tasks = list(generator.tasks(authors, max(2 * warm_up, steps), seed=0))
    rewards: list[float] = []

    def reward(completions: list[Any], own: list[Any], rivals: list[Any], **_: Any) -> list[float]:
        replies = (one[0]["content"] for one in completions)
        given = [
            generator.reward_of(*one, variant) for one in zip(replies, own, rivals, strict=True)
        ]
        rewards.append(fmean(given))
        return given

    with _adapting(base, folder) as (model, tokenizer, common):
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
        settings = GRPOConfig(
            **common,
            max_steps=steps,
            learning_rate=LEARNING_RATE,
            num_generations=GROUP,
            per_device_train_batch_size=GROUP,
            max_completion_length=64,
            temperature=0.8,
        )
        prompts = [{key: one[key] for key in ("prompt", "own", "rivals")} for one in tasks]
        _run(GRPOTrainer, model, tokenizer, settings, prompts, reward_funcs=reward)
    return rewards


@contextmanager
def _adapting(base: str, folder: Path) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    """The base model with a new adapter, which is saved in `folder` afterwards."""
    set_seed(0)
    try:
        tokenizer = AutoTokenizer.from_pretrained(base)
        model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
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
