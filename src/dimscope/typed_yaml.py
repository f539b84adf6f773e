"""YAML that means what was typed. By YAML's own rules NO is false and 010 is 8."""

from typing import Any

import yaml

from dimscope.schema import as_typed


class _Loader(yaml.SafeLoader):
    """Each key is text. A value that stays text here is turned into a number or a truth value by its setting."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        for key, _ in node.value:
            key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _scalar(loader: _Loader, node: yaml.ScalarNode) -> str | float | bool:
    is_infinite = node.value.lower().lstrip("+-") == ".inf"
    return loader.construct_yaml_float(node) if is_infinite else as_typed(node.value)


for kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{kind}", _scalar)


def read_yaml(text: str | bytes) -> Any:
    return yaml.load(text, _Loader)
