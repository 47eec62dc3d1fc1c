"""A class's name beside a figure, where `7` and `29%` must not read as one number."""


def before_figure(name: str) -> str:
    return f"{name}:" if name.rstrip("+")[-1:].isdigit() else name


def share_of_class(share: str, name: str) -> str:
    return f"{name}: {share}" if name.lstrip("<>≤≥ ")[:1].isdigit() else f"{share} {name}"
