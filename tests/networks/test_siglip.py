import numpy as np
import torch
from transformers import SiglipVisionModel

from vnutri.media.cook import Cook
from vnutri.networks.hub import SIGLIP, download
from vnutri.networks.siglip import GRID, Encoded, embed_images, load_image_tower
from vnutri.selection.prompts import prompts, texts_digest


@torch.inference_mode()
def test_the_tower_matches_the_reference_implementation(example):
    pictures = [frame.square(224) for frame in Cook([example]).frames([1, 11])]
    pixels = torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) / 127.5 - 1
    SIGLIP.fetch()
    expected = SiglipVisionModel.from_pretrained(
        download(SIGLIP.name, ["config.json"], SIGLIP.revision)
    )(pixels).pooler_output

    exact = load_image_tower(torch.device("cpu"), torch.float32)(pixels)
    tuned = torch.from_numpy(embed_images(pictures))

    torch.testing.assert_close(exact, expected, rtol=0, atol=1e-3)
    assert torch.cosine_similarity(tuned, expected).min() > 0.995


def test_a_patch_alone_is_what_pooling_on_it_gives(example):
    encoded = Encoded([next(Cook([example]).frames([11])).square(224)])
    texts, weights = prompts().sets["foods"], np.full((1, 1, GRID, GRID), 1e-30)
    weights[0, 0, 9, 4] = 1
    pooled = encoded.pooled(weights)[0, 0] @ texts.T
    assert np.abs(encoded.patch_similarity(texts)[0, 9, 4] - pooled).max() < 0.005
    assert np.abs(encoded.patch_similarity(texts)[0, 4, 9] - pooled).max() > 0.01


def test_the_shipped_embeddings_are_of_the_present_prompts():
    assert prompts().digest == texts_digest(), "run scripts/build_prompts.py"
