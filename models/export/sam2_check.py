"""Checks the SAM 2.1 graphs against transformers."""

import numpy as np
import torch
from checking import expect_close, pixel_values, tabletop
from transformers import Sam2VideoInferenceSession, Sam2VideoModel

PADDING = 4
# transformers keeps its memories in bfloat16.
BFLOAT16_TOLERANCE = 5e-3


def resize_model(model, width, height):
    """transformers takes its sizes from the configuration, and not from the picture."""
    model.image_size = width
    model.config.memory_attention_rope_feat_sizes = [width // 16, height // 16]
    model.memory_attention.position_ids = model.memory_attention.precompute_positions(model.config)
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


def decode_unprompted(sessions, inputs):
    """Gives the best of the three masks that SAM offers for a prompt in doubt."""
    decoded = sessions["sam2-decoder"](**inputs, points=np.zeros((2, 2), np.float32), labels=[PADDING] * 2)
    best = 1 + decoded["scores"][1:].argmax()
    return {"logits": decoded["logits"][best], "token": decoded["mask_tokens"][[best]], "presence": decoded["presence"]}


def recall(history):
    """The memory attention's inputs, from the frames that transformers has tracked so far."""
    return {
        "memories": np.stack([frame["maskmem_features"][:, 0].float() for frame in history]),
        "memory_ages": [0, *range(len(history) - 1, 0, -1)],
        "pointers": np.stack([frame["object_pointer"].reshape(256) for frame in history]),
        "pointer_ages": np.arange(len(history), 0, -1, dtype=np.float32),
    }


def check_tracking(model, sessions, side):
    """The block slides, leaves the picture, and comes back."""
    resize_model(model, side, side)
    video = Sam2VideoInferenceSession(video_height=side, video_width=side, dtype=torch.float32)
    mask = np.full((side, side), -1, np.float32)
    mask[int(0.48 * side) : int(0.72 * side), int(0.2 * side) : int(0.4 * side)] = 1
    video.add_mask_inputs(video.obj_id_to_idx(1), 0, torch.from_numpy(mask > 0).float()[None, None])
    video.obj_with_new_inputs = [1]
    history, presences = [], []
    model.mask_decoder.register_forward_hook(lambda module, inputs, outputs: presences.append(outputs[3]))
    for index, slide in enumerate([0, 0.05, 0.12, 2, 0.2]):
        picture = tabletop(side, side, slide)
        model(video, frame=pixel_values(picture)[0])
        expected = video.output_dict_per_obj[0]["non_cond_frame_outputs" if index else "cond_frame_outputs"][index]
        encoded = sessions["sam2-encoder"](picture=picture)
        if index == 0:
            found = decode_unprompted(sessions, encoded | sessions["sam2-mask-prompt"](**encoded, logits=mask))
            found["logits"] = mask
        else:
            found = decode_unprompted(
                sessions, encoded | sessions["sam2-memory-attention"](**encoded, **recall(history))
            )
            if found["presence"] > 0:
                expect_close(f"frame {index} logits", found["logits"], expected["pred_masks"])
        expect_close(f"frame {index} presence", found["presence"], presences[-1])
        stored = sessions["sam2-memory-encoder"](**encoded, **found, given=np.float32([index == 0]))
        expect_close(f"frame {index} pointer", stored["pointer"], expected["object_pointer"])
        expect_close(
            f"frame {index} memory", stored["memory"], expected["maskmem_features"].float(), BFLOAT16_TOLERANCE
        )
        history.append(expected)


def check(sessions, repository, revision):
    model = Sam2VideoModel.from_pretrained(repository, revision=revision).eval()
    # Wide, tall, an exact number of windows, and less than one.
    for width, height in [(512, 288), (256, 480), (224, 224), (64, 32)]:
        check_segmenting(model, sessions, width, height)
    check_tracking(model, sessions, 256)
