"""Write a trained network as the two small files that the package ships."""

import io
from pathlib import Path

import onnx
import torch
from safetensors.torch import save_file

from training.network import WIDTH, Adapted, Network


def export(network: Network, stem: Path) -> None:
    """Save the graph without the base model's matrices, and the low-rank updates to them."""
    network.eval()
    updates, base_names = {}, {}
    for path, module in network.named_modules():
        if isinstance(module, Adapted):
            module.merged = True
            base_names[f"{path}.weight"] = module.name
            updates[f"{module.name}.down"] = module.down.detach().half()
            updates[f"{module.name}.up"] = module.up.detach().half()
    buffer = io.BytesIO()
    by_token = {0: "batch", 1: "length"}
    torch.onnx.export(
        network,
        (torch.zeros(2, 7, WIDTH), torch.ones(2, 7)),
        buffer,
        input_names=["embedded", "mask"],
        output_names=["tags", "starts", "flags", "verdicts"],
        dynamic_axes={
            **dict.fromkeys(("embedded", "mask", "tags", "starts"), by_token),
            "flags": {0: "batch"},
            "verdicts": {0: "batch"},
        },
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for tensor in model.graph.initializer:
        if tensor.name in base_names:
            onnx.external_data_helper.set_external_data(tensor, "base")
            tensor.ClearField("raw_data")
            tensor.name = base_names[tensor.name]
    for node in model.graph.node:
        node.input[:] = [base_names.get(name, name) for name in node.input]
        node.ClearField("doc_string")
    stem.parent.mkdir(exist_ok=True)
    stem.with_suffix(".onnx").write_bytes(model.SerializeToString())
    save_file(updates, stem.with_suffix(".safetensors"))
