from vnutri.sources.evidence import Evidence


def observe(case, earlier):
    return Evidence()
