import shutil
from types import SimpleNamespace

import av
import numpy as np
import pytest

from vnutri.common.errors import ModelError
from vnutri.common.progress import Quiet
from vnutri.media.cook import Cook
from vnutri.media.sound import RATE_HZ, sound_blocks, sound_tracks
from vnutri.media.subtitles import Cue
from vnutri.networks import whisper
from vnutri.selection.footage import Footage
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence
from vnutri.sources.speech import SPEECH, listening, voices
from vnutri.sources.speech.listening import listen
from vnutri.sources.speech.spoken import spoken_lines

LENGTH_S = 8
SAID = "First brown the beef well , then add two onions and a spoon of paprika to it"


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["[butter sizzling]", "(egg\ncracks) Add rice.", "*milk pours*"], "Add rice."),
        (["BASIL: Hi.\n- Ginger: 2 eggs go in.", ">> MAN 2: Yes."], "Hi. 2 eggs go in. Yes."),
        (
            ["Ginger: 1 tbsp", "SERVES: 4", "Optional: rum"],
            "Ginger: 1 tbsp . SERVES: 4 Optional: rum",
        ),
        (
            ["♪ sugar and\nrum ♪ Add salt.", "♫ oh honey", "my honey ♫", "# cherry pie #"],
            "Add salt.",
        ),
        (["♪♪\nAdd salt.", "♪ rum\n♪ cola", "(singing) brown sugar"], "Add salt."),
        (
            ["Add butter (50 g) (or oil) (timer beeps)", "[2 eggs]"],
            "Add butter (50 g) (or oil) 2 eggs",
        ),
        (["add 2", "add 2\ncups", "cups", "cups\nof rice"], "add 2 cups of rice"),
        (["add", "add 25", "add 25 g", "add 25 g salt"], "add 25 g salt"),
    ],
)
def test_only_what_is_spoken_is_kept_and_once(cues, expected):
    lines = spoken_lines([Cue(i, i + 1, text) for i, text in enumerate(cues)])
    assert " ".join(line for _, line in lines) == expected


@pytest.fixture(scope="module")
def voice(goulash):
    cook = Cook([goulash])
    part = cook.videos[0]
    block = next(sound_blocks(cook, part, sound_tracks(part.video)[0]))
    return block.channels.mean(axis=0)[: LENGTH_S * RATE_HZ]


def write_clip(path, *tracks):
    """Each track is a list of channels."""
    with av.open(path, "w") as out:
        picture = out.add_stream("libx264", 1, width=32, height=32)
        layouts = [{1: "mono", 2: "stereo", 6: "5.1"}[len(track)] for track in tracks]
        streams = [out.add_stream("flac", RATE_HZ, layout=layout) for layout in layouts]
        for second in range(LENGTH_S):
            frame = av.VideoFrame(32, 32, "yuv420p")
            frame.pts = second
            out.mux(picture.encode(frame))
        out.mux(picture.encode(None))
        for stream, layout, track in zip(streams, layouts, tracks, strict=True):
            sound = av.AudioFrame.from_ndarray(np.array(track, np.float32), "fltp", layout)
            sound.sample_rate, sound.pts = RATE_HZ, 0
            out.mux(stream.encode(sound) + stream.encode(None))
    return path


@pytest.fixture(scope="module")
def spoken(voice, tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("spoken") / "a.mkv", [voice])


@pytest.fixture
def ear(monkeypatch):
    """Whisper's stand-in, which hears a set text wherever the real detector finds a voice."""
    ear = SimpleNamespace(text=SAID, language="en", signals=[])

    def transcribe(samples, spans, progress):
        ear.signals += [samples] * bool(spans)
        words = enumerate(ear.text.split() if spans else ())
        return [whisper.Word(i / 4, word, ear.language) for i, word in words]

    monkeypatch.setattr(voices, "transcribe", transcribe)
    return ear


@pytest.mark.parametrize("kind", ["out of phase", "second track", "dubbed", "rear", "centre"])
def test_a_voice_is_heard_once_wherever_it_is(voice, ear, tmp_path, kind):
    noise = np.random.default_rng(0).normal(0, 0.2, len(voice))
    tracks = {
        "out of phase": [[voice, -voice]],
        "second track": [[noise], [voice]],
        "dubbed": [[voice], [voice]],
        "rear": [[noise, noise, 0 * noise, 0 * noise, noise, voice / 3]],
        "centre": [[noise / 9, noise / 9, voice, 0 * noise, noise / 9, noise / 9]],
    }
    said = listen(Cook([write_clip(tmp_path / "a.mkv", *tracks[kind])]), Quiet())
    assert " ".join(word for _, word in said.pieces) == SAID and not said.warnings
    (signal,) = ear.signals
    assert abs(np.corrcoef(signal, voice)[0, 1]) > 0.99


def test_the_radio_on_one_channel_does_not_hide_the_cook(voice, monkeypatch, tmp_path):
    def transcribe(samples, spans, progress):
        is_cook = np.corrcoef(samples, voice)[0, 1] > 0.99
        return [whisper.Word(0, SAID if is_cook else "Rain in Turkey", "en")] * bool(spans)

    monkeypatch.setattr(voices, "transcribe", transcribe)
    clip = write_clip(tmp_path / "a.mkv", [np.roll(voice, RATE_HZ), voice / 2])
    assert listen(Cook([clip]), Quiet()).pieces == [(0, SAID)]


def srt(*lines, hour=0):
    return "".join(
        f"{i + 1}\n{hour:02}:00:{i:02},000 --> {hour:02}:00:{i:02},900\n{line}\n\n"
        for i, line in enumerate(lines)
    )


WRITTEN = ("Brown 700 g of beef in the pot.", "Then add the onions and some paprika.")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.SRT", srt(*(f"FrameCnt: {i} [iso : 100] GPS(8.5, 47.3)" for i in range(7))), "camera"),
        ("a.srt", srt(*(f"12:00:0{i}" for i in range(7))), "clock"),
        ("a.srt", srt("[Music]", "♪ beef and onions ♪"), "no speech"),
        ("a.srt", srt("Ahora añadimos la carne y las cebollas a la olla con agua."), "English"),
        ("a.fr.srt", srt(*WRITTEN), "another language"),
        ("a.en.forced.srt", srt(*WRITTEN), "forced"),
        ("a.srt", srt(*WRITTEN, hour=1), "outside the video"),
        ("a.srt", srt("The beef"), "few of the words"),
        ("a.srt", srt("Chapter one", "Thanks for watching"), "no food"),
        (
            "a.srt",
            srt("Whisk the sugar with the eggs,", "and then fold in all the flour."),
            "other foods",
        ),
        ("a.srt", "<html>Not found</html>", "no subtitle has a time"),
        ("a.srt", "", "empty"),
    ],
)
def test_subtitles_that_are_no_transcript_give_way_to_the_voice(
    spoken, ear, tmp_path, name, text, cause
):
    (tmp_path / name).write_text(text)
    shutil.copy(spoken, tmp_path)
    said = listen(Cook([tmp_path / "a.mkv"]), Quiet())
    (warning,) = said.warnings
    assert warning.startswith(f"{name} is not used") and cause in warning
    assert " ".join(word for _, word in said.pieces) == SAID


@pytest.mark.parametrize("heard", [SAID, "oh baby you and me tonight " * 5])
def test_the_fullest_transcript_is_used_also_under_a_song(spoken, ear, tmp_path, heard):
    ear.text = heard
    (tmp_path / "a.en.srt").write_text(srt("Beef"))
    (tmp_path / "a.en.sdh.srt").write_text(srt(*WRITTEN))
    shutil.copy(spoken, tmp_path)
    said = listen(Cook([spoken, tmp_path / "a.mkv"], start_s=LENGTH_S), Quiet())
    assert (said.pieces, said.warnings) == (list(enumerate(WRITTEN, LENGTH_S)), [])


def test_subtitles_serve_without_the_speech_model(spoken, monkeypatch, tmp_path):
    def offline(progress):
        raise ModelError("no connection")

    monkeypatch.setattr(whisper, "_converted", offline)
    (tmp_path / "a.srt").write_text(srt(*WRITTEN))
    shutil.copy(spoken, tmp_path)
    said = listen(Cook([tmp_path / "a.mkv"]), Quiet())
    assert len(said.pieces) == 2 and "could not be checked" in said.warnings[0]


def test_with_nothing_to_hear_doubtful_subtitles_serve(tmp_path):
    (tmp_path / "a.srt").write_text(srt(*WRITTEN, hour=10))
    said = listen(Cook([write_clip(tmp_path / "a.mkv")]), Quiet())
    assert said.pieces == list(enumerate(WRITTEN)) and "outside the video" in said.warnings[0]


def test_warnings_come_from_the_cache_too(spoken, ear, lexicon, monkeypatch, tmp_path):
    ear.language = "hu"
    (tmp_path / "a.srt").write_text(srt("[Music]"))
    shutil.copy(spoken, tmp_path)

    def observe():
        return SPEECH.observe(Case(lexicon, Footage.open(tmp_path, Quiet())), Evidence())

    first = observe()
    assert "no speech" in first.warnings[0] and "Hungarian" in first.warnings[1]
    monkeypatch.setattr(listening, "listen", None)
    assert observe() == first


def test_each_window_has_its_own_language():
    """The sound's level stands for what the model detects."""
    answers = {1: ("en", 0.99), 2: ("de", 0.9), 3: ("cy", 0.3)}
    model = SimpleNamespace(detect_language=lambda samples: answers[samples[0]])
    step = 20 * RATE_HZ
    parts = whisper.windows([(i * step, (i + 1) * step) for i in range(3)])
    assert whisper._languages(model, np.repeat([1, 2, 3], step), parts) == ["en", "de", "en"]
