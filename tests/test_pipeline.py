import json
import shutil

import av
import numpy as np
import pytest
from PIL import Image

import vnutri
from vnutri.estimation.itemised.revise import revise
from vnutri.media.writing import write_video
from vnutri.records.changes import add_line
from vnutri.records.corrections import Step
from vnutri.records.results import Record
from vnutri.research.paper.nutrition5k import read_plates


def rows(estimate):
    return {row.name: (round(row.grams.value), row.amount_source) for row in estimate.ingredients}


def test_the_example_is_read_from_its_captions_and_its_scale(example):
    estimate = vnutri.estimate(example)
    assert rows(estimate) == {
        "cheddar": (60, "scale"),
        "butter": (20, "caption"),
        "egg": (200, "caption"),
        "chive": (3, "caption"),
    }
    assert (estimate.servings, estimate.title) == (2, "omelette")


def test_a_narrated_video(goulash):
    estimate = vnutri.estimate(goulash)
    beef = max(estimate.ingredients, key=lambda row: row.kcal)
    assert (round(beef.grams.value), beef.amount_source) == (907, "speech")
    assert {"sight", "speech"} <= set(beef.evidence) and 8 < beef.time_s < 12
    assert {"onion", "paprika", "potato", "carrot"} <= set(rows(estimate))
    assert estimate.final_dish.name == "goulash" and estimate.final_dish.time_s > 53


def test_the_pictures_alone(goulash):
    estimate = vnutri.estimate(goulash, sources=())
    assert {"beef", "onion", "potato"} <= set(rows(estimate))
    assert {row.amount_source for row in estimate.ingredients} == {"typical"}
    assert len(estimate.keyframes) >= 5


def test_subtitles_serve_in_place_of_speech(goulash, tmp_path):
    video = shutil.copy(goulash, tmp_path / "a.webm")
    said = "Olive oil, and here I have 700 g of cubed beef, and we will season that with salt."
    (tmp_path / "a.srt").write_text(f"1\n00:00:09,000 --> 00:00:12,000\n{said}\n")
    assert rows(vnutri.estimate(video, start_s=8, end_s=14))["beef"] == (700, "speech")


def test_a_written_recipe_gives_the_amounts(example, tmp_path):
    (tmp_path / "list.txt").write_text("3 eggs\n50 g cheddar\n")
    estimate = vnutri.estimate(example, recipe=tmp_path / "list.txt")
    assert rows(estimate) == {"egg": (150, "recipe"), "cheddar": (50, "recipe")}
    assert "butter" in [row.name for row in estimate.left_out]


def test_a_stretch_holds_only_its_own_foods(example):
    estimate = vnutri.estimate(example, start_s=10, end_s=13)
    assert [r.name for r in estimate.ingredients if r.amount_source != "typical"] == ["egg"]
    assert estimate.duration_s == 3 and 10 <= estimate.final_dish.time_s <= 13


def test_a_caption_of_half_a_second_is_read(tmp_path, example):
    with av.open(str(example)) as container:
        frames = [frame.to_image() for frame in container.decode(video=0)]
    plain = frames[110].copy()
    plain.paste("#1f2a24", (0, 420, 640, 480))
    write_video(tmp_path / "a.mp4", [plain] * 13 + frames[85:90] + [plain] * 12, 10)
    assert rows(vnutri.estimate(tmp_path / "a.mp4"))["butter"] == (20, "caption")


def test_noise_without_food_gives_no_number_and_no_words(tmp_path):
    random = np.random.default_rng(0)
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        video = container.add_stream("libx264", 1, width=64, height=64)
        sound = container.add_stream("pcm_s16le", 16_000, layout="mono")
        for second in range(5):
            hiss = random.normal(0, 4000, (1, 16_000)).astype(np.int16)
            block = av.AudioFrame.from_ndarray(hiss, layout="mono")
            picture = av.VideoFrame.from_image(Image.linear_gradient("L").convert("RGB"))
            block.sample_rate, block.pts, picture.pts = 16_000, 16_000 * second, second
            container.mux([*sound.encode(block), *video.encode(picture)])
        container.mux(video.encode(None))
    estimate = vnutri.estimate(tmp_path / "a.mkv")
    assert (estimate.total, estimate.ingredients) == (None, ())
    assert "No food" in estimate.warnings[0]


@pytest.fixture(scope="module")
def plates(data):
    """The lightest and the heaviest test photos."""
    plates = sorted(read_plates(data / "nutrition5k", "test"), key=lambda plate: plate.nutrients)
    return plates[:4], plates[-4:]


def test_a_photo_is_one_plate_and_its_rows_add_up(plates, lexicon):
    light, heavy = ([vnutri.estimate(plate.overhead) for plate in part] for part in plates)
    assert 2 * max(e.total["kcal"].value for e in light) < min(e.total["kcal"].value for e in heavy)
    for estimate in (*light, *heavy):
        assert (estimate.scope, estimate.estimator) == ("one plate", "plate")
        for name in ("kcal", "protein_g", "fat_g", "carbs_g"):
            in_rows = sum(row.nutrients[name] for row in estimate.ingredients)
            assert in_rows == pytest.approx(estimate.total[name].value, abs=0.02)
        more = revise(estimate, add_line(estimate, "1 tsp butter", lexicon).rows)
        assert more.total["kcal"].value == pytest.approx(estimate.total["kcal"].value + 34, abs=1)


def test_two_plates_are_not_one_but_two_views_are(plates, tmp_path):
    one, other = plates[0][0].overhead, plates[1][0].overhead
    with pytest.raises(vnutri.VNutriError, match="different plates"):
        vnutri.estimate([one, other])
    Image.open(other).rotate(90, expand=True).save(tmp_path / "turned.png")
    alone, both = (
        vnutri.estimate(p).total["kcal"].value for p in (other, [other, tmp_path / "turned.png"])
    )
    assert both == pytest.approx(alone, rel=0.2)


def test_servings_give_one_answer_through_every_interface(run, goulash, tmp_path):
    (listed := tmp_path / "list.txt").write_text("chicken\npasta\ncream\n")
    for command in (["recipe", listed], ["estimate", goulash, "--without", "speech"]):
        direct = json.loads(run(*command, "--json", "--servings", 7).out)["per_serving"]["kcal"]
        (tmp_path / "a.json").write_text(run(*command, "--json").out)
        exported = run(
            "export", tmp_path / "a.json", "--format", "opennutritracker", "--servings", 7
        )
        (tmp_path / "a.corrections.json").unlink(missing_ok=True)
        on_page = Record(tmp_path / "a.json").correct(Step("", settings={"servings": 7}))
        found = [json.loads(exported.out)[0]["kcal"], on_page.per_serving["kcal"].value]
        assert found == pytest.approx([direct["value"]] * 2, abs=0.1)
        (tmp_path / "a.corrections.json").unlink()


def test_the_cache_changes_nothing_and_can_be_left_out(example, tmp_path, monkeypatch):
    vnutri.estimate(example)
    kept = vnutri.estimate(example).to_dict()
    monkeypatch.setenv("VNUTRI_CACHE", str(tmp_path))
    assert vnutri.estimate(example, cache=False).to_dict() == kept
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("given", [[], "missing.mp4"])
def test_errors_share_one_base(given):
    with pytest.raises(vnutri.VNutriError):
        vnutri.estimate(given)
