"""Lets a view skip the work whose inputs are as they were."""


class Changes:
    def __init__(self) -> None:
        self._inputs: dict[str, tuple[object, ...]] = {}

    def is_new(self, part: str, *inputs: object) -> bool:
        is_new, self._inputs[part] = self._inputs.get(part) != inputs, inputs
        return is_new
