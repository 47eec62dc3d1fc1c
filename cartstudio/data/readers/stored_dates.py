"""The numbers that SPSS, Stata and SAS show as dates and times, known by their display formats.

pyreadstat converts only some of these formats, and takes some counts of days for seconds.
"""

import re

import numpy as np
import pyarrow as pa

_DAY = 86_400
_SPSS_EPOCH = "1582-10-14"
_EPOCH = "1960-01-01"
# For each program: the format's name, the day counted from (None for a length of time), and the
# seconds in one unit. The first that fits counts.
# Not translated: the keys are the names of programs.
_FORMATS: dict[str, list[tuple[str, str | None, float]]] = {
    "SPSS": [
        ("[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR", _SPSS_EPOCH, 1),
        ("[DM]?TIME", None, 1),
    ],
    "Stata": [
        (r"%-?tc[Hh][Hh]?:MM(:SS)?(\.s+)?(_?[AaPp]\.?[Mm]\.?)?", None, 1e-3),
        ("%-?t[cC].*", _EPOCH, 1e-3),
        ("%-?t?d.*", _EPOCH, _DAY),
    ],
    "SAS": [
        (
            r"DATETIME|DATEAMPM|MDYAMPM|DT[A-Z]+|[BE]8601(D[NTXZ]|LX)|IS8601D[NTZ]|NLDATM\w*|"
            "EURDFDT",
            _EPOCH,
            1,
        ),
        (
            r"TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|[BE]8601(T[MXZ]|LZ)|IS8601(T[MZ]|LZ)|NLTIM\w*",
            None,
            1,
        ),
        (
            r"DATE|DAY|DOWNAME|JULDAY|JULIAN|MON(NAME|TH|YY)|QTRR?|YEAR|YYMON|WEEK(DAT[EX]|DAY|[UVW])|"
            r"(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYWEEK[UVW]|WORDDAT[EX]|[BE]8601DA|"
            r"IS8601DA|NLDATE\w*|EURDF\w+|MINGUO|NENGO",
            _EPOCH,
            _DAY,
        ),
    ],
}
_STATA_MONTHS = {"m": 1, "q": 3, "h": 6}
_FURTHEST_SECONDS = 2.534e11  # This lies within the year 9999.


def format_name(display: str) -> str:
    """Gives the name of a SAS or SPSS format, without its width and decimals."""
    return re.sub(r"\d*\.?\d*$", "", display.upper())


# Not translated: Stata is the name of a program.
def as_shown(values: pa.Array, program: str, display: str) -> pa.Array:
    """Turns the stored numbers into dates or times, if their display format shows them so."""
    if not (pa.types.is_floating(values.type) or pa.types.is_integer(values.type)):
        return values
    name = display if program == "Stata" else format_name(display)
    if program == "Stata" and (period := re.match("%-?t([wmqh])", name)):
        return _period_starts(values, period[1])
    for pattern, epoch, unit in _FORMATS[program.split()[0]]:
        if re.fullmatch(pattern, name):
            seconds = values.to_numpy(zero_copy_only=False).astype(np.float64) * unit
            if epoch:
                seconds += np.datetime64(epoch, "s").astype(np.int64)
            elif program == "Stata":
                # Stata stores a whole moment, of which only the time is shown.
                seconds %= _DAY
            blank = ~(np.abs(seconds) < _FURTHEST_SECONDS)
            milliseconds = np.round(np.where(blank, 0, seconds) * 1e3).astype(np.int64)
            if epoch and not (milliseconds % (_DAY * 1000)).any():
                return pa.array(
                    (milliseconds // (_DAY * 1000)).astype(np.int32), pa.date32(), blank
                )
            kind = pa.timestamp("us") if epoch else pa.duration("us")
            return pa.array(milliseconds * 1000, kind, blank)
    return values


def _period_starts(values: pa.Array, period: str) -> pa.Array:
    numbers = values.to_numpy(zero_copy_only=False).astype(np.float64)
    blank = ~(np.abs(numbers) < (100_000 if period == "w" else 20_000 / _STATA_MONTHS[period]))
    counts = np.where(blank, 0, numbers).astype(np.int64)
    # Each of Stata's years has 52 weeks, and the first starts on 1 January.
    months = counts // 52 * 12 if period == "w" else counts * _STATA_MONTHS[period]
    days = (np.datetime64("1960-01") + months).astype("datetime64[D]")
    return pa.array(days + (counts % 52 * 7 if period == "w" else 0), mask=blank)
