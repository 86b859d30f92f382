"""The itemised estimator's findings: the chosen frames, and what the sources observe."""

from dataclasses import replace

from vnutri.estimation.contract import Request
from vnutri.estimation.findings import Findings
from vnutri.networks.hub import REVISIONS
from vnutri.networks.vlm import MODEL_KEY
from vnutri.selection.footage import Footage
from vnutri.sources import chosen, gather
from vnutri.sources.evidence import Evidence

_LONGEST_EDITED_S = 20 * 60


def suits(request: Request) -> bool:
    return True


def models(request: Request) -> dict[str, str]:
    sources = chosen(request.sources) if request.case.footage else ()
    named = {MODEL_KEY: request.case.vlm.label} if sources and request.case.vlm else {}
    return {name: REVISIONS[name] for source in sources for name in source.models} | named


def find(request: Request) -> Findings:
    findings = findings_from(gather(request.case, request.sources))
    return _of_footage(findings, footage) if (footage := request.case.footage) else findings


def findings_from(evidence: Evidence) -> Findings:
    return Findings(
        "list",
        evidence.observations,
        evidence.dish_prior,
        evidence.title,
        evidence.servings,
        ruled_out=evidence.ruled_out,
        not_understood=evidence.not_understood,
        passed_over=evidence.passed_over,
        warnings=evidence.warnings,
        vessel=evidence.vessel,
        list_language=evidence.list_language,
        cooking=evidence.cooking,
    )


def _of_footage(findings: Findings, footage: Footage) -> Findings:
    scan = footage.scan
    if scan.plate is None:
        is_unedited = scan.is_wide or scan.is_stills or scan.duration_s > _LONGEST_EDITED_S
        findings = replace(findings, setting="home" if is_unedited else "edited")
    return replace(
        findings,
        start_s=scan.start_s,
        duration_s=round(scan.duration_s, 3),
        keyframes=footage.keyframes,
        final_time_s=footage.final_time_s,
        warnings=scan.warnings + findings.warnings,
    )
