"""The registry of methods. Each is imported when it is asked for, since only some need torch."""

from pkgutil import resolve_name

from vidcause.changeit.methods.base import Method

METHODS = {
    "guided": "guided:Guided",
    "paper": "paper:Paper",
    "clustering": "clustering:Clustering",
    "zero_shot": "baselines:ZeroShot",
    "video_zero_shot": "baselines:VideoZeroShot",
    "exemplars": "baselines:Exemplars",
    "position": "baselines:Position",
    "random": "baselines:Random",
}


def find_method(name: str) -> Method:
    method: Method = resolve_name(f"{__name__}.{METHODS[name]}")()
    return method
