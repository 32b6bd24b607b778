"""Checks the SAM 2.1 graphs against transformers."""

import numpy as np
import torch
from checking import expect_close, pixel_values, tabletop
from transformers import Sam2VideoModel

PADDING = 4


def resize_model(model, width, height):
    """transformers takes its sizes from the configuration, and not from the picture."""
    model.image_size = width
    model.backbone_feature_sizes = [(height // stride, width // stride) for stride in (4, 8, 16)]
    model.prompt_encoder.mask_input_size, _, model.prompt_encoder.image_embedding_size = model.backbone_feature_sizes


def check_segmenting(model, sessions, width, height):
    resize_model(model, width, height)
    picture = tabletop(width, height)
    encoded = sessions["sam2-encoder"](picture=picture)
    embeddings = model.get_image_embeddings(pixel_values(picture))
    features = embeddings[-1][0].permute(1, 2, 0) - model.no_memory_embedding
    expect_close(f"sam2-encoder {width}x{height}", encoded["features"], features)

    model.mask_decoder.dynamic_multimask_via_stability = False
    for points, labels in [([[0.3, 0.6]], [1]), ([[0.55, 0.1], [0.92, 0.42], [0.3, 0.6]], [2, 3, 0])]:
        actual = sessions["sam2-decoder"](**encoded, points=np.float32(points + [[0, 0]]), labels=labels + [PADDING])
        prompt = {
            "input_points": torch.tensor([[points]]) * model.prompt_encoder.input_image_size - 0.5,
            "input_labels": torch.tensor([[labels]]),
        }
        sparse, dense = model.get_prompt_embeddings(**prompt)
        positions = model.get_image_wide_positional_embeddings()
        single, multiple = (
            model.mask_decoder(embeddings[-1], positions, sparse, dense, multimask, embeddings[:-1])
            for multimask in (False, True)
        )
        for index, name in enumerate(["logits", "scores", "mask_tokens"]):
            expect_close(f"sam2-decoder {name}", actual[name], torch.cat([single[index], multiple[index]], dim=2))
        expect_close("sam2-decoder presence", actual["presence"], single[3])


def check(sessions, repository, revision):
    model = Sam2VideoModel.from_pretrained(repository, revision=revision).eval()
    # Wide, tall, an exact number of windows, and less than one.
    for width, height in [(512, 288), (256, 480), (224, 224), (64, 32)]:
        check_segmenting(model, sessions, width, height)
