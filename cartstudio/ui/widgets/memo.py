"""Lets a view skip the work whose inputs are as they were."""


class Memo:
    def __init__(self) -> None:
        self._inputs: dict[str, tuple[object, ...]] = {}

    def is_new(self, part: str, *inputs: object) -> bool:
        is_new = self._inputs.get(part) != inputs
        self._inputs[part] = inputs
        return is_new
