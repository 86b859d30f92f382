"""Showing a vision-language model the keyframes and the final dish, and nothing else."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from vnutri.networks.vlm import VlmChoice
from vnutri.selection.footage import Footage

if TYPE_CHECKING:
    from vnutri.media.cook import Cook

# No example is given, since a small model answers with it.
_AS_A_LIST = (
    " List each on its own line, as a recipe would: how many or how much if you can tell, raw or "
    "cooked, and its name. Leave out what only stands by. If there is none, answer: none."
)
_QUESTIONS = {
    "process": "Which food ingredients is the cook using here?" + _AS_A_LIST,
    "final": "Which food ingredients can you see in this dish?" + _AS_A_LIST,
    "dish": "What dish or drink is this? Answer with its name alone.",
}
_PICTURE_PX = 1024


@dataclass(frozen=True)
class Answer:
    time_s: float
    question: str
    """process, final or dish."""
    text: str


def ask(footage: Footage, choice: VlmChoice) -> list[Answer]:
    final_s = footage.final_time_s
    process_s = [key.time_s for key in footage.keyframes if key.time_s != final_s]

    def work_out(cook: Cook) -> object:
        vlm, progress = choice.open(footage.progress), footage.progress
        shown = [(f.time_s, f.picture(_PICTURE_PX), ["process"]) for f in cook.frames(process_s)]
        if final := next(cook.photos(), None) or next(cook.frames([final_s]), None):
            shown.append((final.time_s, final.picture(_PICTURE_PX), ["final", "dish"]))
        answers = []
        for done, (time_s, picture, questions) in enumerate(shown):
            if choice.remote_host:
                from vnutri.networks.faces import blur_faces

                if not done:
                    progress.say(f"Sending {len(shown)} pictures to {choice.remote_host}.")
                picture = blur_faces(picture)
            progress.update(f"Asking {choice.label}", done, len(shown))
            answers += [(time_s, [q, vlm.ask(picture, _QUESTIONS[q])]) for q in questions]
        return answers

    stored = footage.timed_stage("vlm", work_out, choice.label, process_s, final_s)
    return [Answer(time_s, *said) for time_s, said in stored]
