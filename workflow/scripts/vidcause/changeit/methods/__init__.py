"""The registry of ChangeIt's methods. Nothing else lists them. Baselines are reported in this order."""

from vidcause.changeit.methods.base import ChangeMethod
from vidcause.plugins import Registry

DEFAULT = "guided"
METHODS = Registry(
    "method",
    ChangeMethod,
    __name__,
    {
        "guided": "guided:Guided",
        "paper": "paper:Paper",
        "clustering": "clustering:Clustering",
        "zero_shot": "baselines:ZeroShot",
        "video_zero_shot": "baselines:VideoZeroShot",
        "action_phrase": "plain:ActionPhrase",
        "example_cosine": "plain:ExampleCosine",
        "exemplars": "baselines:Exemplars",
        "example_position": "plain:ExamplePosition",
        "position": "baselines:Position",
        "random": "baselines:Random",
    },
)
