"""A BERT model that is published only as weights, made into an ONNX graph with 8-bit matrices."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own, fused operators
_LEVELS = 63  # with all 8 bits, sums overflow on x86 processors that lack VNNI


class _Graph:
    def __init__(self, weights: str) -> None:
        self._file = safe_open(weights, "numpy")
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def weight(self, name: str) -> np.ndarray:
        tensor: np.ndarray = self._file.get_tensor(name)
        return tensor.astype(np.float32, copy=False)

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Appends a step, and returns the name of its result."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"step {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def dense(self, states: str, name: str) -> str:
        matrix, scales = _in_bytes(self.weight(f"{name}.weight"))
        inputs = matrix.T, scales, "", self.weight(f"{name}.bias")
        return self.add("DynamicQuantizeMatMul", states, *inputs, domain=_RUNTIME)

    def normalise(self, states: str, added: str, name: str, epsilon: float) -> str:
        inputs = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        total = self.add("Add", states, added)
        return self.add("LayerNormalization", total, *inputs, epsilon=epsilon)

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant {len(self.constants)}"))
        return self.constants[-1].name


def to_onnx(weights: str, config: str) -> bytes:
    """From `model.safetensors` and `config.json`: a model from token ids to their last states."""
    settings, graph = json.loads(Path(config).read_bytes()), _Graph(weights)
    if (settings["model_type"], settings["hidden_act"]) != ("bert", "gelu"):
        raise ValueError("only BERT is read from safetensors")
    heads, epsilon = settings["num_attention_heads"], settings["layer_norm_eps"]

    table, scales = _in_bytes(graph.weight("embeddings.word_embeddings.weight"))
    tokens = graph.add("Cast", graph.add("Gather", table, "input_ids"), to=TensorProto.FLOAT)
    tokens = graph.add("Mul", tokens, graph.add("Gather", scales[:, None], "input_ids"))
    places = graph.weight("embeddings.position_embeddings.weight")
    places = places + graph.weight("embeddings.token_type_embeddings.weight")[0]
    length = graph.add("Shape", "input_ids", start=1)
    used = graph.add("Slice", places, np.zeros(1, np.int64), length)
    states = graph.normalise(tokens, used, "embeddings", epsilon)

    for number in range(settings["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = [
            graph.dense(states, f"{layer}.attention.self.{n}") for n in ("query", "key", "value")
        ]
        seen = graph.add("MultiHeadAttention", *parts, num_heads=heads, domain=_RUNTIME)
        seen = graph.dense(seen, f"{layer}.attention.output.dense")
        states = graph.normalise(states, seen, f"{layer}.attention.output", epsilon)
        wide = graph.add(
            "Gelu", graph.dense(states, f"{layer}.intermediate.dense"), domain=_RUNTIME
        )
        narrow = graph.dense(wide, f"{layer}.output.dense")
        states = graph.normalise(states, narrow, f"{layer}.output", epsilon)

    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
    result = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    whole = helper.make_graph(graph.nodes, "bert", [ids], [result], graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    model: bytes = helper.make_model(
        whole, opset_imports=versions, ir_version=8
    ).SerializeToString()
    return model


def _in_bytes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and each row's scale. The matrix is used up: it may be 400 MB."""
    scales = np.maximum(matrix.max(axis=1), -matrix.min(axis=1)) / _LEVELS + 1e-12
    matrix /= scales[:, None]
    return matrix.round(out=matrix).astype(np.int8), scales
