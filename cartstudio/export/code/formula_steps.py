"""The steps of `value_steps.py` as spreadsheet formulas, in which NULL is empty text."""

from collections.abc import Mapping

from sqlglot import exp

# Text goes to NUMBERVALUE with its marks named, or a German Excel would read it another way.
# An exponent is added so that nothing is taken for a date, a time or a percentage.
_NUMBER = (
    'IFERROR(_xlfn.NUMBERVALUE(SUBSTITUTE({x}," ","|")'
    '&IF(ISNUMBER(-MID({x},FIND("e",{x})+1,9)),"","e0"),".",";"),"")'
)
_CALLS = {"NUMBER": _NUMBER, "WHOLE": 'IFERROR(VALUE({x}&"e0"),"")'}
_OPERATORS: dict[type[exp.Expr], str] = {
    exp.Add: "+",
    exp.Sub: "-",
    exp.Mul: "*",
    exp.Div: "/",
    exp.DPipe: "&",
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_FUNCTIONS: dict[type[exp.Expr], str] = {
    exp.Abs: "ABS({this})",
    exp.Between: "AND({this}>={low},{this}<={high})",
    exp.Floor: "INT({this})",
    exp.Is: '({this}="")',
    exp.Length: "LEN({this})",
    exp.Neg: "-{this}",
    exp.Not: "NOT({this})",
    exp.Paren: "({this})",
    exp.Replace: "SUBSTITUTE({this},{expression},{replacement})",
    exp.StrPosition: "IFERROR(FIND({substr},{this}),0)",
    exp.Substring: "MID({this},{start},{length})",
    exp.Trim: "TRIM({this})",
}


def step_formula(step: exp.Expr, cells: Mapping[str, str]) -> str:
    """Arithmetic on empty text is empty too.

    `cells` says where each earlier step stands and, after a ', any text that is kept in a cell.
    """
    return f'IFERROR({_formula(step, cells)},"")'


def _formula(node: exp.Expr, cells: Mapping[str, str]) -> str:
    def written(part: exp.Expr | None) -> str:
        return '""' if part is None else _formula(part, cells)

    match node:
        case exp.Column():
            return cells[node.name]
        case exp.Null():
            return '""'
        case exp.Literal() if node.is_string and f"'{node.name}" in cells:
            return cells[f"'{node.name}"]
        case exp.Literal():
            return (
                '"{}"'.format(node.name.replace('"', '""')) if node.is_string else node.name.upper()
            )
        case exp.Anonymous():
            return _CALLS[node.name].format(x=written(node.expressions[0]))
        case exp.And() | exp.Or():
            return f"{node.key.upper()}({','.join(map(written, node.flatten()))})"
        case exp.In():
            tests = (f"{written(node.this)}={written(each)}" for each in node.expressions)
            return f"OR({','.join(tests)})"
        case exp.Coalesce():
            first = written(node.this)
            return f'IF({first}="",{written(node.expressions[0])},{first})'
        case exp.Case():
            formula = written(node.args.get("default"))
            for case in reversed(node.args["ifs"]):
                formula = f"IF({written(case.this)},{written(case.args['true'])},{formula})"
            return formula
    if type(node) in _OPERATORS:
        return written(node.this) + _OPERATORS[type(node)] + written(node.expression)
    parts = {name: written(part) for name, part in node.args.items() if isinstance(part, exp.Expr)}
    return _FUNCTIONS[type(node)].format(**parts)
