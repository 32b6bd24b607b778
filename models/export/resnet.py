"""ResNet-50 trained on ImageNet, for a batch of pictures of any size."""

import numpy as np
import timm
from checking import expect_close, pixel_values, tabletop
from graph import UINT8, Graph

BLOCKS_BY_STAGE = [3, 4, 6, 3]


def normed_convolution(g, x, convolution, norm, **geometry):
    statistics = (g.weight(f"{norm}.{part}") for part in ("weight", "bias", "running_mean", "running_var"))
    return g.BatchNormalization(g.convolve(x, convolution, **geometry), *statistics)


def bottleneck(g, x, name, stride):
    y = g.Relu(normed_convolution(g, x, f"{name}.conv1", f"{name}.bn1"))
    y = g.Relu(normed_convolution(g, y, f"{name}.conv2", f"{name}.bn2", stride=stride, padding=1))
    if f"{name}.downsample.0.weight" in g.header:
        x = normed_convolution(g, x, f"{name}.downsample.0", f"{name}.downsample.1", stride=stride)
    return g.Relu(normed_convolution(g, y, f"{name}.conv3", f"{name}.bn3") + x)


def classifier(g: Graph) -> bytes:
    pictures = g.input("pictures", ["pictures", "height", "width", 3], UINT8)
    x = g.Relu(normed_convolution(g, g.normalise(pictures), "conv1", "bn1", stride=2, padding=3))
    x = g.MaxPool(x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, blocks in enumerate(BLOCKS_BY_STAGE):
        for block in range(blocks):
            x = bottleneck(g, x, f"layer{stage + 1}.{block}", stride=2 if stage > 0 and block == 0 else 1)
    return g.serialise(probabilities=g.Softmax(g.linear(g.Flatten(g.GlobalAveragePool(x)), "fc")))


def check(sessions, repository, revision):
    model = timm.create_model(f"hf-hub:{repository}@{revision}", pretrained=True).eval()
    for width, height in [(224, 224), (160, 128)]:
        pictures = np.concatenate([tabletop(width, height, slide) for slide in (0, 0.3)])
        actual = sessions["resnet50"](pictures=pictures)["probabilities"]
        expect_close(f"resnet50 {width}x{height}", np.log(actual), model(pixel_values(pictures)).log_softmax(1))
