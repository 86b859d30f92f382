import os

import av
import pytest
from PIL import Image

from vnutri.media import paths
from vnutri.media.paths import contents_of, subtitle_files
from vnutri.media.subtitles import read_cues, subtitles_of
from vnutri.media.video import Video
from vnutri.media.writing import write_video

ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:01:02.50,0:01:04.00,Default,Ginger,0,0,0,,{\\i1}250{\\i0}\\hg flour,\\Nsifted
Comment: 0,0:01:03.00,0:01:04.00,Default,,0,0,0,,check the bacon
Dialogue: 0,0:01:03.00,0:01:04.00,Sign,,0,0,0,,Honey for sale
Dialogue: 0,0:01:03.00,0:01:04.00,Default,,0,0,0,,{\\p1}m 0 0 l 100 0
Dialogue: 0,0:01:05.00,0:01:06.00,Default,,0,0,0,,2 eggs
"""


@pytest.mark.parametrize(
    "text",
    [
        "1\r\n00:01:02,500 --> 00:01:04,000\r\n<i>250 g</i> flour,\r\nsifted\r\n\r\n"
        "2\r\n00:01:05,000 --> 00:01:06,000\r\n{\\an8}2 eggs",
        "1\n\n0:1:2.5->0:1:4\n\n250 g flour,\n\n"
        "sifted\n \n2\n\n00:01:05 --> 00:01:06 X1:5\n\n2 eggs\n",
        "1\n00:01:02:500 --> 00:01:04:000\n250 g flour,<br>sifted\n"
        "2\n00:01:05 --> 00:01:06\n2 eggs",
        "WEBVTT - tea\n\nSTYLE\n::cue { color: olive }\n"
        "\nNOTE bacon\n\n01:02.500 --> 01:04.000 line:0\n"
        "<v Ginger>250&amp;nbsp;g<00:01:03.000><c> flour&#44;</c>\nsifted\n\nNOTE\nmore honey\n\n"
        "b3f1-7/2-0\n01:05.000 --> 01:06.000\n2 eggs\n",
        "00:01:05,000 --> 00:01:06,000\n2 eggs\n"
        "\n00:01:02,500 --> 00:01:04,000\n250 g flour,\nsifted",
        "0:01:02.500,0:01:04.000\n250 g flour,\nsifted\n\n0:01:05.000,0:01:06.000\n2 eggs\n",
        ASS,
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_they_come(tmp_path, text, encoding):
    (path := tmp_path / "a.srt").write_bytes(text.encode(encoding))
    assert read_cues(path) == [(62.5, 64, "250 g flour,\nsifted"), (65, 66, "2 eggs")]


def test_a_number_alone_is_not_taken_for_the_next_cues(tmp_path):
    (path := tmp_path / "a.vtt").write_text(
        "WEBVTT\n\n00:01.000 --> 00:02.000\nadd\n250\n\n00:02.000 --> 00:03.000\n100\n\n"
        "00:03.000 --> 00:04.000\ngrams"
    )
    assert [cue.text for cue in read_cues(path)] == ["add\n250", "100", "grams"]


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("x")


@pytest.mark.parametrize(
    "name",
    [
        *(f"My pie [x1].{end}" for end in "SRT eng.srt en-GB.vtt en-orig.vtt EN.CC.ASS".split()),
        *(f"My pie [x1]{end}.srt" for end in (".default.en.sdh", ".mp4", "_en", " (English)")),
        "my PIE [x1].English.hi.srt",
        "Subs/My pie [x1].en.srt",
        "subtitles/My pie [x1]/2_English.srt",
        "Subs/3_eng.srt",
    ],
)
def test_subtitles_are_found_under_their_usual_names(tmp_path, name):
    make(tmp_path, "My pie [x1].mp4", name)
    assert subtitle_files(tmp_path / "My pie [x1].mp4") == [tmp_path / name]
    assert contents_of((tmp_path / name).parent).others == []


def test_the_best_are_first_and_those_of_other_videos_are_not_taken(tmp_path):
    own = ["a.en.srt", "a.srt", "a.en-orig.vtt", "a.en.forced.srt"]
    others = ["a.de.srt", "a.de-en.vtt", "a.2.srt", "a-2.srt", "ab.srt", "Subs/English.srt"]
    make(tmp_path, "a.mp4", "a.2.mp4", *own, *others)
    (tmp_path / "a.eng.srt").touch()
    assert [path.name for path in subtitle_files(tmp_path / "a.mp4")] == own
    assert [path.name for path in contents_of(tmp_path).others] == ["a-2.srt", "ab.srt"]


def test_a_folder_is_listed_once_until_it_changes(tmp_path, monkeypatch):
    make(tmp_path, *(f"{i}.{end}" for i in range(50) for end in ("mp4", "srt")))
    os.utime(tmp_path, (1e9, 1e9))
    listed, scandir = [], os.scandir
    monkeypatch.setattr(paths.os, "scandir", lambda at: listed.append(at) or scandir(at))
    assert all(len(subtitle_files(tmp_path / f"{i}.mp4")) == 1 for i in range(50))
    assert listed == [tmp_path]
    make(tmp_path, "7.en.vtt")
    assert len(subtitle_files(tmp_path / "7.mp4")) == 2


def test_tracks_are_ranked_by_their_tags(tmp_path):
    write_video(tmp_path / "a.mp4", [Image.new("RGB", (32, 32))] * 5, 1)
    tags = [{"language": "ger"}, {"language": "eng", "title": "Forced"}, {"language": "en-AU"}]
    with av.open(tmp_path / "b.mkv", "w") as out:
        sources = [av.open(tmp_path / "a.mp4")]
        for number in range(len(tags)):
            (words := tmp_path / "w.srt").write_text(
                f"1\n00:00:02,000 --> 00:00:04,000\nno. {number}\n"
            )
            sources.append(av.open(words))
        streams = [out.add_stream_from_template(source.streams[0]) for source in sources]
        for stream, own in zip(streams[1:], tags, strict=True):
            stream.metadata.update(own)
        for source, stream in zip(sources, streams, strict=True):
            for packet in (packet for packet in source.demux() if packet.size):
                packet.stream = stream
                out.mux(packet)
    found = subtitles_of(Video(tmp_path / "b.mkv"))
    assert [each.cues for each in found] == [[(2, 4, "no. 2")], [(2, 4, "no. 1")], []]
    assert [each.tags.is_partial for each in found] == [False, True, False]
