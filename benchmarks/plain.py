"""The plain pipeline: decode everything with PyAV, embed a frame a second with transformers.

Usage: python benchmarks/plain.py FILE
"""

import sys
from collections.abc import Iterator
from itertools import islice

import av
import torch
from PIL import Image
from transformers import AutoImageProcessor, SiglipVisionModel, logging

MODEL = "google/siglip2-base-patch16-224"


def pictures(path: str) -> Iterator[Image.Image]:
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        next_s = 0.0
        for frame in container.decode(video=0):
            if (frame.time or 0) >= next_s:
                next_s += 1
                yield frame.to_image()


@torch.inference_mode()
def main(path: str) -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    prepare, model = (
        AutoImageProcessor.from_pretrained(MODEL),
        SiglipVisionModel.from_pretrained(MODEL),
    )
    frames, embeddings = pictures(path), []
    while batch := list(islice(frames, 8)):
        embeddings.append(model(**prepare(images=batch, return_tensors="pt")).pooler_output)
    print(len(torch.cat(embeddings)), "frames")


if __name__ == "__main__":
    main(sys.argv[1])
