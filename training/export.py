"""Write a trained network as the two small files that the package ships, and read them back."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array
from safetensors.torch import load_file, save_file

from training.network import OUTPUTS, Adapted, Network

CONSTANTS = {"step": np.float32(1 / 127), "zero": np.uint8(128), "tiny": np.float32(1e-6)}


def export(network: Network, stem: Path) -> None:
    """Save the graph without the base model's matrices, and the low-rank updates to them."""
    network.eval()
    updates, base_names = {}, {}
    for path, module in network.named_modules():
        if isinstance(module, Adapted):
            module.merged = True
            module.weight.data = module.weight.data.float()
            base_names[f"{path}.weight"] = module.name
            updates[f"{module.name}.down"] = module.down.detach().half()
            updates[f"{module.name}.up"] = module.up.detach().half()
    buffer = io.BytesIO()
    by_token = {0: "batch", 1: "length"}
    torch.onnx.export(
        network,
        (torch.zeros(2, 7, network.width), torch.ones(2, 7)),
        buffer,
        input_names=["embedded", "mask"],
        output_names=list(OUTPUTS),
        dynamic_axes=dict.fromkeys(OUTPUTS, {0: "batch"})  # noqa: RUF024
        | dict.fromkeys(("embedded", "mask", "tags", "clauses", "marks"), by_token),
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    _quantise(model, base_names)
    for node in model.graph.node:
        node.ClearField("doc_string")
    stem.parent.mkdir(exist_ok=True)
    stem.with_suffix(".onnx").write_bytes(model.SerializeToString())
    save_file(updates, stem.with_suffix(".safetensors"))


def restore(network: Network, stem: Path) -> None:
    """Give a network the trained parameters that `export` saved. Any other head stays fresh."""
    graph = onnx.load(stem.with_suffix(".onnx"), load_external_data=False).graph
    saved = {one.name: torch.tensor(to_array(one)) for one in graph.initializer if one.raw_data}
    updates = load_file(stem.with_suffix(".safetensors"))
    for path, module in network.named_modules():
        for part in ("down", "up") if isinstance(module, Adapted) else ():
            saved[f"{path}.{part}"] = updates[f"{module.name}.{part}"]
    trained = {name for name, one in network.named_parameters() if one.requires_grad}
    network.load_state_dict({name: saved[name] for name in trained & {*saved}}, strict=False)


def _quantise(model: onnx.ModelProto, base_names: dict[str, str]) -> None:
    """Multiply by the base model's matrices in integers, which the package fills in on loading.

    Each token has a scale of its own, so that a reading does not depend on its batch.
    """
    graph, nodes, scaled = model.graph, [], set()
    for tensor in [tensor for tensor in graph.initializer if tensor.name in base_names]:
        graph.initializer.remove(tensor)
        name, shape = base_names[tensor.name], tuple(tensor.dims)
        for blank in (
            from_array(np.zeros(shape, np.int8), name),
            from_array(np.zeros(shape[1], np.float32), f"{name}.scale"),
        ):
            onnx.external_data_helper.set_external_data(blank, "base")
            blank.ClearField("raw_data")
            graph.initializer.append(blank)
    graph.initializer.extend(from_array(np.array(v), name) for name, v in CONSTANTS.items())
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in base_names:
            nodes.append(node)
            continue
        x, weight, (y,) = node.input[0], base_names[node.input[1]], node.output
        if x not in scaled:
            scaled.add(x)
            nodes += [
                make_node("Abs", [x], [f"{x}.abs"]),
                make_node("ReduceMax", [f"{x}.abs"], [f"{x}.top"], axes=[-1]),
                make_node("Add", [f"{x}.top", "tiny"], [f"{x}.scale"]),
                make_node("Div", [x, f"{x}.scale"], [f"{x}.unit"]),
                make_node("QuantizeLinear", [f"{x}.unit", "step", "zero"], [f"{x}.bytes"]),
            ]
        factors = [f"{x}.bytes", weight, "step", f"{weight}.scale", "zero"]
        nodes += [
            make_node("MatMulIntegerToFloat", factors, [f"{y}.unit"], domain="com.microsoft"),
            make_node("Mul", [f"{y}.unit", f"{x}.scale"], [y]),
        ]
    nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in nodes]
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.opset_import.append(make_opsetid("com.microsoft", 1))
