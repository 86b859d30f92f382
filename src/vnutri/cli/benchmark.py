"""`vnutri benchmark`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from vnutri.cli import options
from vnutri.cli.console import opened_study, print_json, showing_progress
from vnutri.networks.vlm import USUAL_TIMEOUT_S, VlmChoice

app = Typer(help="Measure accuracy, and rebuild the paper's tables.", no_args_is_help=True)


@app.command()
def accuracy(
    data: Annotated[Path, Argument(metavar="DIR", help="The data sets; see docs/accuracy.md.")],
    only: Annotated[list[str] | None, Option(metavar="PART", help="Just this part.")] = None,
    json: options.Json = False,
    no_cache: options.NoCache = False,
    vlm: options.Vlm = None,
    vlm_model: options.VlmModel = None,
    vlm_timeout: options.VlmTimeout = USUAL_TIMEOUT_S,
    sweep: Annotated[
        bool, Option("--sweep", help="Show how far each hand-set number moves the figures.")
    ] = False,
    setting: Annotated[
        list[str] | None, Option(metavar="NAME", help="Sweep just this stage, or STAGE.SETTING.")
    ] = None,
) -> None:
    """Score the default estimator on real data, with 95% bootstrap intervals."""
    from vnutri.research.accuracy import measure_accuracy
    from vnutri.research.accuracy.scoring import Bench, results_table

    choice = VlmChoice.of(vlm, vlm_model, vlm_timeout)
    if sweep or setting:
        from vnutri.research.accuracy.sweep import sweep_settings, sweep_table

        with showing_progress() as progress:
            effects = sweep_settings(
                Bench(data, not no_cache, progress, choice), only or (), setting or ()
            )
        if json:
            print_json(list(map(asdict, effects)))
        else:
            print(sweep_table(effects))
        return
    with showing_progress() as progress:
        results = list(measure_accuracy(Bench(data, not no_cache, progress, choice), only or ()))
    if json:
        print_json([{"part": part, **result.to_dict()} for part, result in results])
    else:
        print(results_table(results))


@app.command()
def build(
    source: Annotated[
        Path, Argument(metavar="DIR", help="HD-EPIC's annotations, or a CSV manifest of your own.")
    ],
    videos: Annotated[
        Path | None, Option(metavar="DIR", help="Where the videos are, if not under DIR.")
    ] = None,
    times: Annotated[
        Path | None, Option(metavar="CSV", help="Better keyframe and final-dish times.")
    ] = None,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Save the benchmark in this study folder.")
    ] = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Build the paper's benchmark, and print its counts."""
    from vnutri.research.paper.benchmark import build_benchmark
    from vnutri.research.paper.folds import make_folds

    benchmark = build_benchmark(source, videos, times)
    with opened_study(work or options.DEFAULT_WORK, config) as study:
        if work:
            study.save_benchmark(benchmark)
    if json:
        print_json(benchmark.counts())
        return
    for name, count in benchmark.counts().items():
        print(f"{name.replace('_', ' ')}: {count}")
    for name, fold in make_folds(benchmark.dishes, study.config).items():
        print(f"fold {name} tests {len(fold)}: {' '.join(dish.id for dish in fold)}")
    if benchmark.contradictions:
        print(
            f"{len(benchmark.contradictions)} labels contradict their own energy, "
            "and are used as published:"
        )
        print("\n".join(f"  {line}" for line in benchmark.contradictions))


@app.command()
def table(
    number: Annotated[int, Argument(min=1, max=5, help="The table's number in the paper.")],
    work: options.Work = options.DEFAULT_WORK,
    config: options.Config = None,
    backbones: options.Backbones = None,
    itemised: Annotated[bool, Option(help="Add the itemised estimator as a row.")] = True,
) -> None:
    """Rebuild one of the paper's tables, with the paper's figures beside it."""
    from vnutri.research.paper.tables import make_table

    with opened_study(work, config) as study:
        text = make_table(
            study, number, backbones or study.config.backbone.compare, itemised=itemised
        )
    print(text)


@app.command()
def figure(
    number: Annotated[int, Argument(min=3, max=4, help="The figure's number in the paper.")],
    work: options.Work = options.DEFAULT_WORK,
    config: options.Config = None,
    backbone: Annotated[str, Option(metavar="NAME", help="For Figure 4.")] = "vit-b16",
) -> None:
    """Rebuild one of the paper's figures, and print where it is."""
    from vnutri.research.paper.figures import make_figure

    with opened_study(work, config) as study:
        path = make_figure(study, number, backbone)
    print(path)


@app.command()
def miniature(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    dishes: Annotated[int, Option(min=12, max=1000)] = 80,
) -> None:
    """Generate toy data in the layouts of HD-EPIC and Nutrition5k."""
    from vnutri.research.paper.miniature import make_miniature

    make_miniature(folder, dishes)


@app.command()
def embed(
    work: options.Work = options.DEFAULT_WORK,
    config: options.Config = None,
    backbones: options.Backbones = None,
    ray: options.Ray = None,
) -> None:
    """Fill the cache with every dish's embeddings and selector scores, ahead of the tables."""
    from vnutri.research.paper.extraction import extract_features

    with opened_study(work, config) as study:
        count = extract_features(study, backbones or study.config.backbone.compare, ray)
    print(f"{count} dishes are in the cache")
