import pytest
import yaml

from vidcause.config import Config, merge, parse_config
from vidcause.config.template import render_defaults
from vidcause.errors import UserError
from vidcause.paths import BUNDLE


def test_the_shipped_config_is_the_schemas_defaults():
    text = (BUNDLE / "config/config.yaml").read_text()
    assert text == render_defaults(), "run `make config`"
    assert parse_config(yaml.safe_load(text)) == Config()


@pytest.mark.parametrize("path", sorted((BUNDLE / "config").glob("*.yaml")), ids=lambda path: path.name)
def test_only_the_default_config_is_the_demo(path):
    assert parse_config(yaml.safe_load(path.read_text())).is_demo == (path.name == "config.yaml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"encodr": "x"}, "unknown key 'encodr'. Did you mean 'encoder'?"),
        ({"changeit": {"paper": {"Epochs": 3}}}, "at 'changeit.paper': unknown key 'Epochs'. Did you mean 'epochs'?"),
        ({"changeit": {"max_duration_s": -1}}, "at 'changeit.max_duration_s': Input should be greater than 0, not -1."),
        ({"changeit": {"methods": ["guidedd"]}}, "at 'changeit': unknown method 'guidedd'. Did you mean 'guided'?"),
    ],
)
def test_a_mistake_is_named(values, message):
    with pytest.raises(UserError) as error:
        parse_config(values)
    assert message in str(error.value)


def test_values_as_people_type_them():
    config = parse_config(yaml.safe_load("changeit: {methods: paper, only: 7, paper: {learning_rate: 1e-3}}\nwhyact:"))
    assert (config.changeit.methods, config.changeit.only) == (("paper",), ("7",))
    assert config.changeit.method("paper").settings.learning_rate == 0.001


def test_mappings_merge_and_lists_are_replaced():
    assert merge({"a": {"b": [1], "c": 2}}, {"a": {"b": [3]}}) == {"a": {"b": [3], "c": 2}}
