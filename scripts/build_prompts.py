"""Rebuild src/vnutri/selection/data/prompts.npz: SigLIP 2's embeddings of the prompts.

Usage: python scripts/build_prompts.py

Run it after changing prompts.toml, the visible foods or the dishes. It takes a few minutes.
"""

import io

import numpy as np

from vnutri.common.files import write_atomically
from vnutri.networks.siglip_text import embed_texts
from vnutri.selection.prompts import PROMPTS_PATH, prompt_keys, prompt_texts, texts_digest


def main() -> None:
    arrays = {"digest": np.array(texts_digest())}
    for name, groups in prompt_texts().items():
        texts = list(dict.fromkeys(text for group in groups for text in group))
        embedded = dict(zip(texts, embed_texts(texts), strict=True))
        means = np.stack([np.mean([embedded[text] for text in group], axis=0) for group in groups])
        arrays[name] = (means / np.linalg.norm(means, axis=1, keepdims=True)).astype(np.float16)
    out = io.BytesIO()
    np.savez_compressed(out, **arrays, **prompt_keys())
    write_atomically(PROMPTS_PATH, out.getvalue())


if __name__ == "__main__":
    main()
