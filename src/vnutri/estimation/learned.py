"""The paper's estimator: selected frames through a frozen backbone and a trained head."""

from vnutri.common.cache import content_key
from vnutri.estimation.contract import Request
from vnutri.estimation.findings import Findings, Regression
from vnutri.foods.nutrients import MAIN_NUTRIENTS
from vnutri.selection.keyframes import Keyframe
from vnutri.selection.strategies import sample_frames

_MOST_SHOWN_FRAMES = 200


def suits(request: Request) -> bool:
    return request.model is not None


def models(request: Request) -> dict[str, str]:
    assert request.model is not None
    return {"trained": content_key(request.model / "weights.safetensors")}


def find(request: Request) -> Findings:
    """Apply the model that `vnutri train model` wrote. No source is asked."""
    import torch

    from vnutri.estimation.features import TASKS, embed_footage, open_backbone, select
    from vnutri.networks.heads import Head, HeadShape
    from vnutri.networks.stored import Stored

    folder, footage = request.model, request.case.footage
    assert folder is not None and footage is not None
    stored = Stored.open(folder, "model", "vnutri train model")
    head, facts = stored.load(lambda facts: Head(HeadShape(**facts["shape"]))), stored.facts
    features = embed_footage(footage, open_backbone(folder / "backbone"))
    has_motion = bool(footage.cook.parts) and not footage.cook.is_stills
    is_trained = facts["selector"] == "videomamba" and has_motion
    scores = features.scored(
        select(footage, {t: folder / t for t in TASKS} if is_trained else None)
    )
    final = int(scores.final_dish.argmax())
    process = sample_frames(facts["strategy"], scores.addition, facts["threshold"])
    embeddings = torch.from_numpy(features.embeddings).float()
    values = head.predict(embeddings[final][None], [embeddings[process]])[0].tolist()
    totals = {
        name: (value, max(0.0, value - reach), value + reach)
        for name, value, reach in zip(MAIN_NUTRIENTS, values, facts["error_80"], strict=True)
    }
    warnings = footage.cook.warnings()
    if request.case.recipe or request.case.lexicon.table.own:
        warnings.append("A trained model reads only pictures: your recipe and foods are not used.")
    if request.case.vlm:
        warnings.append(
            "A trained model takes no evidence: the vision-language model is not asked."
        )
    if not footage.cook.parts:
        warnings.append("The model was trained on videos of whole dishes, and has no process here.")
    elif not has_motion:
        warnings.append(
            "The model was trained on videos. Stills are chosen by the zero-shot selector."
        )
    if len(process) > _MOST_SHOWN_FRAMES:
        warnings.append(
            f"Of the {len(process):,} frames used, the best {_MOST_SHOWN_FRAMES} are shown."
        )
    shown = sorted(sorted(process, key=lambda i: -scores.addition[i])[:_MOST_SHOWN_FRAMES])
    times_s = features.times_s.round(3).tolist()
    return Findings(
        "home",
        start_s=footage.cook.start_s,
        duration_s=round(footage.cook.duration_s, 3),
        keyframes=tuple(
            Keyframe(times_s[i], round(max(0.0, float(scores.addition[i])), 3)) for i in shown
        ),
        final_time_s=times_s[final],
        regression=Regression("learned", totals),
        warnings=tuple(warnings),
    )
