"""One record's card as a web page, which has no script."""

from cartstudio.export.record_card import SentCard
from cartstudio.export.web.markup import document, tag
from cartstudio.wording.catalogue import _


def card_html(card: SentCard) -> str:
    lines = []
    for reason, move in zip(card.reasons, card.moves, strict=True):
        place = f"left:{move.left:.1%};width:{move.width:.1%};background:{move.colour}"
        bar = tag("span.track", tag("span", style=place))
        lines.append(tag("li", tag("span", reason), bar, tag("span.figure", move.figure)))
    changes = [tag("h2", _("What would change it")), *(tag("p", each) for each in card.changes)]
    body = [
        tag("h1", card.title),
        tag("p.muted", card.facts),
        tag("div.heading", tag("h2", _("Why")), tag("span.muted", card.measure)),
        tag("ol", *lines),
        *changes,
        tag("footer.muted", card.footnote),
    ]
    return document(card.title, body, "card.css")
