"""Rebuilds the ONNX graphs of MediaPipe's hand models, which read their weights from Google's own files.

    pip install onnx==1.24.0 onnxruntime==1.32.0 tflite==2.18.0 ai-edge-litert==2.4.1
    npm pack @mediapipe/hands@0.4.1675469240 && tar xf mediapipe-hands-*.tgz
    python models/export/hands.py package

Each graph takes `pixels` (uint8, [1, side, side, 3]) and is saved only if it agrees with the TFLite interpreter.
"""

import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime
import tflite
from ai_edge_litert.interpreter import Interpreter
from onnx import TensorProto, helper, numpy_helper

GRAPHS = Path(__file__).parent.parent / "graphs"
TO_NCHW, TO_NHWC = [0, 3, 1, 2], [0, 2, 3, 1]


@dataclass
class Source:
    file: str
    span: slice  # where the flatbuffer lies in the file
    outputs: list[str]  # names for its first outputs; the others are dropped


# The lite models: on people handling objects they find hands as often as the full ones, for less work.
SOURCES = {
    "palm-detector": Source("hands_solution_packed_assets.data", slice(2341291, None), ["palms", "logits"]),
    "hand-landmarks": Source("hand_landmark_lite.tflite", slice(0, None), ["landmarks", "score"]),
}


def options(operator, kind):
    table, result = operator.BuiltinOptions(), kind()
    result.Init(table.Bytes, table.Pos)
    return result


class Converter:
    """Walks a TFLite model back from its outputs. Feature maps become NCHW, which ONNX's convolutions need."""

    def __init__(self, flatbuffer, source):
        self.source, self.flatbuffer = source, flatbuffer
        self.model = tflite.Model.GetRootAsModel(flatbuffer, 0)
        self.graph = self.model.Subgraphs(0)
        operators = map(self.graph.Operators, range(self.graph.OperatorsLength()))
        self.producers = {operator.Outputs(0): operator for operator in operators}
        self.nodes, self.initializers, self.values = [], [], {}

    def convert(self):
        pixels = self.graph.Inputs(0)
        planes = self.node("Cast", self.node("Transpose", "pixels", perm=TO_NCHW), to=TensorProto.FLOAT)
        self.values[pixels] = self.node("Mul", planes, self.constant(np.float32(1 / 255)))
        outputs = []
        for name, tensor in zip(self.source.outputs, self.graph.OutputsAsNumpy()):
            self.nodes.append(helper.make_node("Identity", [self.value(tensor)], [name]))
            outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, self.shape(tensor)))
        inputs = [helper.make_tensor_value_info("pixels", TensorProto.UINT8, self.shape(pixels))]
        graph = helper.make_graph(self.nodes, "hands", inputs, outputs, self.initializers)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)

    def node(self, kind, *inputs, **attributes):
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, array):
        self.initializers.append(numpy_helper.from_array(np.asarray(array), f"c{len(self.initializers)}"))
        return self.initializers[-1].name

    def shape(self, tensor):
        return self.graph.Tensors(tensor).ShapeAsNumpy().tolist()

    def buffer(self, tensor):
        return self.model.Buffers(self.graph.Tensors(tensor).Buffer()).DataAsNumpy().tobytes()

    def integers(self, tensor):
        return np.frombuffer(self.buffer(tensor), np.int32).astype(np.int64).reshape(self.shape(tensor))

    def weight(self, tensor):
        """Points at an fp16 buffer in Google's file. ONNX Runtime folds the cast and any transpose at load."""
        assert self.graph.Tensors(tensor).Type() == tflite.TensorType.FLOAT16
        data = self.buffer(tensor)
        weight = TensorProto(name=f"w{tensor}", data_type=TensorProto.FLOAT16, dims=self.shape(tensor))
        weight.data_location = TensorProto.EXTERNAL
        offset = self.source.span.start + self.flatbuffer.index(data)
        for key, value in {"location": self.source.file, "offset": offset, "length": len(data)}.items():
            weight.external_data.add(key=key, value=str(value))
        self.initializers.append(weight)
        return self.node("Cast", weight.name, to=TensorProto.FLOAT)

    def value(self, tensor):
        if tensor not in self.values:
            operator = self.producers[tensor]
            self.values[tensor] = self.translate(operator, *operator.InputsAsNumpy())
        return self.values[tensor]

    def translate(self, operator, first, *rest):
        kind = tflite.opcode2name(self.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        if kind == "DEQUANTIZE":
            return self.weight(first)
        x, result_shape = self.value(first), self.shape(operator.Outputs(0))
        match kind:
            case "CONV_2D" | "DEPTHWISE_CONV_2D":
                depthwise = kind == "DEPTHWISE_CONV_2D"
                conv = options(operator, tflite.DepthwiseConv2DOptions if depthwise else tflite.Conv2DOptions)
                kernel = self.node("Transpose", self.value(rest[0]), perm=[3, 0, 1, 2] if depthwise else TO_NCHW)
                window = self.window(conv, self.shape(rest[0])[1:3], first, result_shape)
                group = self.shape(first)[3] if depthwise else 1
                return self.activate(conv, self.node("Conv", x, kernel, self.value(rest[1]), group=group, **window))
            case "MAX_POOL_2D":
                pool = options(operator, tflite.Pool2DOptions)
                window = self.window(pool, [pool.FilterHeight(), pool.FilterWidth()], first, result_shape)
                return self.node("MaxPool", x, **window)
            case "PRELU":
                return self.node("PRelu", x, self.node("Transpose", self.value(rest[0]), perm=[2, 0, 1]))
            case "ADD":
                return self.activate(options(operator, tflite.AddOptions), self.node("Add", x, self.value(rest[0])))
            case "PAD":
                return self.node("Pad", x, self.constant(self.integers(rest[0])[TO_NCHW].T.flatten()))
            case "RESIZE_BILINEAR":
                sizes = self.constant(np.array(result_shape, np.int64)[TO_NCHW])
                return self.node("Resize", x, "", "", sizes, mode="linear")
            case "RESHAPE":
                channels_last = self.node("Transpose", x, perm=TO_NHWC)
                return self.node("Reshape", channels_last, self.constant(np.array(result_shape, np.int64)))
            case "CONCATENATION":
                axis = options(operator, tflite.ConcatenationOptions).Axis()
                return self.node("Concat", x, *map(self.value, rest), axis=axis)
            case "MEAN":
                return self.node("Flatten", self.node("GlobalAveragePool", x))
            case "FULLY_CONNECTED":
                return self.node("Gemm", x, *map(self.value, rest), transB=1)
            case "LOGISTIC":
                return self.node("Sigmoid", x)
        raise NotImplementedError(kind)

    def window(self, settings, kernel, tensor, result_shape):
        """TFLite pads just enough to give the result's size, with the odd pixel at the end."""
        strides = np.array([settings.StrideH(), settings.StrideW()])
        total = np.maximum((np.array(result_shape[1:3]) - 1) * strides + kernel - self.shape(tensor)[1:3], 0)
        pads = np.concatenate([total // 2, total - total // 2])
        return {"kernel_shape": kernel, "strides": strides.tolist(), "pads": pads.tolist()}

    def activate(self, settings, x):
        match settings.FusedActivationFunction():
            case tflite.ActivationFunctionType.NONE:
                return x
            case tflite.ActivationFunctionType.RELU6:
                return self.node("Clip", x, self.constant(np.float32(0)), self.constant(np.float32(6)))
        raise NotImplementedError(settings.FusedActivationFunction())


def largest_difference(graph, flatbuffer, weights):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(weights, folder)
        onnx.save(graph, f"{folder}/graph.onnx")
        session = onnxruntime.InferenceSession(f"{folder}/graph.onnx")
    pixels = np.random.default_rng(0).integers(0, 256, session.get_inputs()[0].shape, np.uint8)
    reference = Interpreter(model_content=flatbuffer)
    reference.allocate_tensors()
    reference.set_tensor(reference.get_input_details()[0]["index"], pixels.astype(np.float32) / 255)
    reference.invoke()
    pairs = zip(session.run(None, {"pixels": pixels}), reference.get_output_details())
    return max(np.abs(ours - reference.get_tensor(theirs["index"])).max() for ours, theirs in pairs)


def export(name, source, package):
    flatbuffer = (package / source.file).read_bytes()[source.span]
    graph = Converter(flatbuffer, source).convert()
    difference = largest_difference(graph, flatbuffer, package / source.file)
    print(f"{name}: differs from TFLite by at most {difference:.1e}")
    assert difference < 1e-2, "The graph does not compute what the TFLite model does."
    onnx.save(graph, GRAPHS / f"{name}.onnx")


if __name__ == "__main__":
    for graph_name, graph_source in SOURCES.items():
        export(graph_name, graph_source, Path(sys.argv[1]))
