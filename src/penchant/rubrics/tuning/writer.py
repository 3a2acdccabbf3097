"""Write with a base model and a LoRA adapter, in this process."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from peft import AutoPeftModelForCausalLM
from transformers import AutoTokenizer

LONGEST_REPLY = 400

_one_at_a_time = threading.Lock()


@lru_cache(maxsize=2)
def load(folder: Path, changed: float) -> tuple[Any, Any]:
    """`changed` tells a retrained adapter from the one that is loaded."""
    model = AutoPeftModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    merged = model.merge_and_unload().to(torch.accelerator.current_accelerator(True) or "cpu")
    return merged.eval(), AutoTokenizer.from_pretrained(folder)


def complete(folder: Path, messages: list[dict[str, str]], *, sample: bool = False) -> str:
    with _one_at_a_time, torch.inference_mode():
        model, tokenizer = load(folder, (folder / "adapter_config.json").stat().st_mtime)
        prompt = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        ).to(model.device)
        output = model.generate(
            **prompt, max_new_tokens=LONGEST_REPLY, do_sample=sample, repetition_penalty=1.1
        )
    return str(
        tokenizer.decode(output[0, prompt["input_ids"].shape[1] :], skip_special_tokens=True)
    )
