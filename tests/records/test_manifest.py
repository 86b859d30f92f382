"""Portions, dates and pots, as people type them."""

from datetime import date

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vnutri import VNutriError
from vnutri.common.dates import parse_date
from vnutri.media.dates import day_of, recorded_at
from vnutri.records.batch import read_jobs
from vnutri.records.helpings import Portion, parse_portion

DAYS = st.dates(date(2000, 1, 1), date(2060, 1, 1))


@pytest.mark.parametrize(
    ("amount", "unit", "texts"),
    [
        (25, "percent", ["25%", "25 %", "25 Percent", "a quarter", "1/4", "¼ of the pot"]),
        (50, "percent", ["half", "Half of it", "50% of the dish"]),
        (100, "percent", ["all", "All of it", "the whole dish", "100%"]),
        (0, "percent", ["none", "0", "0%"]),
        (350, "g", ["350 g", "350g", "350 Grams", "0.35 kg", "0,35kg", "350,0 g"]),
        (1250, "g", ["1 250 g", "1.25 kg"]),
        (
            1.5,
            "servings",
            ["1.5 servings", "1,5 portions", "1½ servings", "one and a half servings"],
        ),
        (0.5, "servings", ["half a serving", "1/2 serving", ".5 serving"]),
        (1, "servings", ["1 serving", "a serving", "one portion"]),
        (340.194, "g", ["12 oz"]),
    ],
)
def test_portions(amount, unit, texts):
    assert {text: parse_portion(text) for text in texts} == dict.fromkeys(
        texts, Portion(pytest.approx(amount), unit)
    )


@pytest.mark.parametrize(
    "text",
    ["25", "0.25", "1", "1 1/2", "1,250 g", "1.250 g", "-5%", "20-30%", "2 bowls", "300 ml", "g"],
)
def test_a_portion_is_never_guessed(text):
    with pytest.raises(VNutriError):
        parse_portion(text)


@given(st.integers(1, 99_900), st.sampled_from(["percent", "servings", "g"]))
def test_a_portion_reads_back_as_it_is_shown(hundredths, unit):
    portion = Portion(hundredths / 100, unit)
    assert parse_portion(str(portion)) == portion


@given(st.text("0123456789 .,/%½gkservinhalf-", max_size=12))
def test_any_text_is_a_portion_or_a_clear_error(text):
    try:
        assert parse_portion(text).amount >= 0
    except VNutriError as error:
        assert str(error)


@given(DAYS)
def test_dates_that_can_be_read_in_one_way(day):
    forms = "%Y-%m-%d|%Y/%m/%d|%Y%m%d|%d.%m.%Y|%d %B %Y|%B %d, %Y|%a %d-%b-%y|%Y-%m-%dT18:30:00Z"
    assert {parse_date(day.strftime(form)) for form in forms.split("|")} == {day}


@given(DAYS)
def test_day_and_month_are_never_guessed(day):
    for order, text in (("dmy", f"{day:%d/%m/%Y}"), ("mdy", f"{day:%m/%d/%y} 0:00")):
        assert parse_date(text, order) == day
        if day.day <= 12 and day.day != day.month:
            with pytest.raises(VNutriError, match="ambiguous"):
                parse_date(text)
        else:
            assert parse_date(text) == day


@pytest.fixture
def jobs(tmp_path):
    def jobs(*lines, **options):
        (tmp_path / "list.csv").write_text("\n".join(lines))
        return read_jobs(tmp_path / "list.csv", tmp_path / "out", **options)

    return jobs


def test_the_order_of_a_date_comes_from_the_table_or_the_option(jobs):
    def first(*lines, **options):
        return jobs(*lines, **options)[0].helpings[0].date

    assert first("files,date", "a.mp4,01/02/2024", "b.mp4,13/02/2024") == "2024-02-01"
    assert first("files,Date (mm/dd/yyyy)", "a.mp4,01/02/2024") == "2024-01-02"
    assert first("files,date", "a.mp4,01/02/2024", date_order="dmy") == "2024-02-01"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["files,date", "a.mp4,01/02/2024"], "line 2: date .* 2024-01-02 or 2024-02-01"),
        (["files,date", "a,13/02/2024", "b,02/14/2024"], "line 3: .* with the day first"),
        (["files,date", "a.mp4,45355"], "line 2: date '45355' is not a date"),
        (["files,eaten", "a.mp4,25"], "line 2: eaten '25' is not a portion"),
        (["files,cooked weight", "a.mp4,0"], "line 2: cooked_weight"),
        (["dish,files,recipe", "soup,,"], "line 2: files is empty"),
        (["dish,files,servings", "a,a.mp4,4", "A,a.mp4,5"], "line 3: servings is '5', but '4' on"),
    ],
)
def test_errors_name_the_line(jobs, lines, message):
    with pytest.raises(VNutriError, match=message):
        jobs(*lines)


def test_a_heading_may_give_the_unit(jobs):
    for heading, unit in (
        ("Eaten (%)", "percent"),
        ("eaten_g", "g"),
        ("servings eaten", "servings"),
    ):
        assert jobs(f"files,{heading}", "a.mp4,2")[0].helpings[0].eaten == Portion(2, unit)


def test_rows_of_one_pot_are_one_job(jobs):
    found = jobs(
        "participant,dish,files,recipe,servings,cooked_weight",
        "P1,Stew,a.mp4,,,1.4 kg",
        "p1,porridge,,oats.txt,1,",
        "P2,stew,a.mp4,stew.txt,4,",
        "P3,stew,P3/b.mp4,,,",
        "P2,porridge,,oats.txt,2,",
    )
    assert [[h.participant for h in job.helpings] for job in found] == [
        ["P1", "P2"],
        ["P1"],
        ["P2"],
        ["P3"],
    ]
    assert (found[0].servings, found[0].cooked_weight_g, found[0].recipe.name) == (
        4,
        1400,
        "stew.txt",
    )
    assert (found[0].name, found[3].name) == ("Stew-a", "stew-P3-b")


@pytest.mark.parametrize(
    ("name", "tags", "day"),
    [
        ("a.mp4", {"creation_time": "2024-03-04T18:00:00Z"}, "2024-03-04"),
        ("a.mkv", {"creation_time": "2024-03-04T18:00:00Z"}, "2024-03-04"),
        ("VID_20240304_1900.mp4", {"creation_time": "2024-03-05T03:00:00Z"}, "2024-03-04"),
        ("copy 2025-01-01.mp4", {"creation_time": "2024-03-04T18:00:00Z"}, "2024-03-04"),
        (
            "a.mov",
            {
                "creation_time": "2024-03-05T03:00:00Z",
                "com.apple.quicktime.creationdate": "2024-03-04T19:00:00-0800",
            },
            "2024-03-04",
        ),
        ("2024-03-04 lunch.mp4", {}, "2024-03-04"),
        ("a.mp4", {"creation_time": "2000-01-01T00:02:00Z"}, "None"),
        ("GX010042.mp4", {}, "None"),
    ],
)
def test_the_day_of_a_video(tmp_path, name, tags, day):
    options = {"movflags": "use_metadata_tags"} if name.endswith("mov") else {}
    with av.open(path := tmp_path / name, "w", options=options) as container:
        container.metadata.update(tags)
        stream = container.add_stream("mpeg4", rate=5, width=32, height=32)
        frame = av.VideoFrame.from_image(Image.new("RGB", (32, 32)))
        container.mux([*stream.encode(frame), *stream.encode()])
    assert str(day_of(path, recorded_at(path))) == day


def test_a_cook_after_midnight_is_of_the_next_day(tmp_path, save_run):
    (photo,) = save_run(tmp_path, [0])
    assert [day_of(photo, recorded_at(photo), hours * 3600).day for hours in (11, 13)] == [4, 5]


def test_only_a_heading_that_counts_portions_gives_their_unit():
    assert str(parse_portion("1/4", "Portion eaten")) == "25%"
    assert str(parse_portion("350", "Portion eaten (g)")) == "350 g"
    assert str(parse_portion("2", "Portions eaten")) == "2 servings"
    with pytest.raises(VNutriError, match="is not a portion"):
        parse_portion("25", "Portion eaten")
