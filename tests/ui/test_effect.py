"""A treatment and its control group in the window, and in all that leaves it."""

import json
import re
import sqlite3
import zipfile

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

from cartstudio.batch import main
from cartstudio.diagram.looks import look_of
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.web.page import page_html
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.tree.explain.cells import value_of_groups
from cartstudio.ui.pages.segments.acting import Acting
from cartstudio.wording.finding import headline, score_line
from tests.accuracy.trials import trial
from tests.ui.user import CONTROL, Key

CAUSAL = re.compile(r"\b(effects?|extra|harms?|helps|raises|lowers|causal|uplift)\b", re.IGNORECASE)


def grown(folder, frame, *flags):
    frame.to_csv(folder / "t.csv", index=False)
    words = ["grow", folder / "t.csv", "--target", "y", "--treatment", "arm", *flags]
    return main(list(map(str, words)))


def test_the_sample_goes_from_its_headline_to_money_and_the_other_aim(user):
    user.press("A campaign")
    assert "“Voucher” raises Bought by 3.5 points overall (likely 2.0 to 4.9)" in user.texts()
    assert "harms segment 3 (Emails a month ≥ 6), where it lowers" in score_line(user.project)
    user.click_node(int(user.project.segments.leaves[0]))
    assert "so +18.3 points (likely +14.0 to +22.4)" in user.texts()
    user.key(Key.Key_Escape)
    page = page_html(user.project, user.state.view, ExportOptions(subject="page"), Progress())
    assert '<span class="rows">26.1% v 19.5%</span>' in page

    acting = user.page("Segments").findChild(Acting)
    assert acting.found.figure.text() == "618"
    assert "average +3.1 points, so totals are adjusted to the overall +3.5" in user.texts()
    overall = user.tree.node_value.prediction[0]
    assert acting.right.figure.text() == f"{overall * 12_000:.0f}" == "418"

    def prices(dialog):
        user.type(dialog.value, "40", within=dialog)
        user.type(dialog.cost, "0.1", within=dialog)
        dialog.accept()

    user.press("Count money instead…", prices)
    flagging = user.project.assessment.flagging
    values, rows = user.project.segments.values, user.project.segments.rows
    assert flagging.count == 2
    adjusted = values + overall - np.average(values, weights=rows)
    earned = (adjusted[:2] * 40 - 0.1) @ rows[:2]
    assert flagging.profit == pytest.approx((earned - flagging.optimism) / 12)
    assert "after allowing for luck in placing the line" in acting.profit.text()

    assert look_of(user.tree).is_upper(overall / 2, overall)  # A small gain is no harm.

    user.choose(user.space.question.looking_for, "a fall")
    assert not look_of(user.tree).is_upper(overall * 2, overall)
    assert user.project.segments.values.tolist() == pytest.approx(values[::-1])
    assert "raises Bought by 3.5 points" in headline(user.project)
    assert "harms segment 3" in score_line(user.project)
    assert "where it raises Bought" in score_line(user.project)
    assert "fewer cases of Bought" in user.texts()
    assert (acting.right.figure.text(), "extra, if you act on all" in user.texts()) == ("418", True)
    user.undo()
    assert user.space.question.looking_for.currentText() == "a rise"


def test_groups_that_were_not_drawn_at_random_only_differ(user, tmp_path, capsys):
    frame = trial(2500, 0, uneven=0.35, leaning=0.7)[0]
    outputs = [tmp_path / f"t.{suffix}" for suffix in ("cart", "json", "sql", "pptx", "xlsx")]
    assert (
        grown(tmp_path, frame, "--subject", "deck", "--appendix", *(f"-o{p}" for p in outputs)) == 0
    )
    said = [capsys.readouterr().out, *(path.read_text("utf-8") for path in outputs[1:3])]
    for path in outputs[3:]:
        with zipfile.ZipFile(path) as parts:
            for name in parts.namelist():
                said += re.findall(
                    r"<(?:a:t|t|c:v)\b[^>]*>([^<]*)", parts.read(name).decode("latin1")
                )
    user.open(outputs[0])
    assert user.tree.leaf_count > 1
    for page in ("Tree", "Segments", "Check"):
        user.page(page)
        assert "not drawn at random, as “b” tells" in user.texts()
        said += [user.texts(), user.space.question.target.text()]
    assert not CAUSAL.findall(" ".join(said).replace(tmp_path.name, ""))
    assert user.project.assessment.top_segments is None
    assert grown(tmp_path, frame, "--value", "9", "--cost", "1") != 0
    assert "counts no money" in capsys.readouterr().err


def test_an_untick_does_not_bring_the_effect_back_but_a_role_does(user, tmp_path, capsys):
    frame = trial(800, 0)[0]
    frame["clicked"] = frame.arm * (frame.h > 0)
    whole, alone = tmp_path / "t.cart", tmp_path / "alone.cart"
    assert grown(tmp_path, frame, "--predictors", "a,b", "-o", whole) == 0
    assert "not drawn at random" in capsys.readouterr().out
    assert grown(tmp_path, frame, "--after-treatment", "clicked", "--tree-only", "-o", alone) == 0
    assert grown(tmp_path, frame, "--like", alone) == 0
    assert "not drawn at random" not in capsys.readouterr().out

    user.open(whole)
    user.column_menu("clicked", "Role", "Set aside")
    assert user.tree.schema.target.confounder == "clicked"
    user.column_menu("clicked", "Role", "After the treatment")
    assert user.tree.schema.target.confounder is None
    user.undo()
    user.press("It was recorded after the treatment")
    assert user.tree.schema.target.confounder is None


def test_the_other_aim_keeps_the_edits_by_hand(user, tmp_path):
    user.press("A campaign")
    user.click_node(1)
    user.key(Key.Key_Backspace, CONTROL)
    values = user.project.segments.values
    user.choose(user.space.question.looking_for, "a fall")
    assert user.project.is_edited and len(values) == 2
    save_project(tmp_path / "t.cart", user.project, user.state.view)
    for project in (user.project, open_project(tmp_path / "t.cart")[0]):
        assert project.segments.values.tolist() == pytest.approx(values[::-1])
        assert project.settings.aim == "less"


def test_a_tree_edited_by_hand_goes_into_slides_and_a_report(user, tmp_path):
    user.press("A campaign")
    user.click_node(1)
    user.key(Key.Key_Backspace, CONTROL)
    page = user.page("Share")
    user.press("Save…", tmp_path / "t.pptx", within=page.slides)
    user.settle()
    chart = Presentation(tmp_path / "t.pptx").slides[3]
    assert "since you edited it" in " ".join(chart.element.itertext())
    slides = Presentation(tmp_path / "t.pptx").slides
    told = " ".join(text for slide in slides for text in slide.element.itertext())
    assert "in half of the rows" in told
    assert "rows that guided the edits" in told
    assert "unseen half" not in told
    export(user.project, user.state.view, tmp_path / "t.html", ExportOptions("report"))
    assert "since you edited it" in (tmp_path / "t.html").read_text(encoding="utf-8")


def test_a_saved_tree_its_query_and_its_call_list_give_the_same_effects(tmp_path, qapp):
    frame = trial(2500, 1, "number", uneven=1.5)[0].assign(y=lambda own: -own.y)
    paths = {name: tmp_path / name for name in ("a.cart", "a.sql", "a.json", "b.cart", "calls.csv")}
    money = "--value", "10", "--cost", "8"
    assert grown(tmp_path, frame, *money, *(f"-o{path}" for path in list(paths.values())[:3])) == 0
    assert grown(tmp_path, frame, *money, "--tree-only", "-o", paths["b.cart"]) == 0
    whole, alone = (open_project(paths[name])[0] for name in ("a.cart", "b.cart"))
    assert "lowers" in headline(whole) and "The ranking holds" in score_line(whole)
    assert (headline(alone), score_line(alone)) == (headline(whole), score_line(whole))
    effects = whole.tree.predict(frame)

    with sqlite3.connect(":memory:") as database:
        query = paths["a.sql"].read_text("utf-8")
        frame.to_sql(re.findall(r'FROM "?(\w+)"? AS d', query)[-1], database, index=False)
        assert pd.read_sql(query, database).prediction.to_numpy() == pytest.approx(effects)
    database.close()

    words = ["classify", paths["b.cart"], tmp_path / "t.csv", "--top", "flagged"]
    assert main([*map(str, words), f"-o{paths['calls.csv']}"]) == 0
    calls = pd.read_csv(paths["calls.csv"])
    assert len(calls) == (effects < -0.8).sum() > 0 and calls.prediction.max() < -0.8
    extra = json.loads(paths["a.json"].read_text("utf-8"))["cut_off"]["extra"]
    adjusted = calls.prediction + whole.tree.node_value.prediction[0] - effects.mean()
    assert extra["value"] == pytest.approx(-adjusted.sum(), rel=1e-3)


def test_one_box_has_one_figure_everywhere_and_counts_money_on_everyone(user, tmp_path):
    frame = trial(1500, 2, "number")[0]
    flags = "--holdout", "0.2", "--value", "10", "--cost", "1", "-o", tmp_path / "t.cart"
    assert grown(tmp_path, frame, *flags) == 0
    user.open(tmp_path / "t.cart")
    (effect,) = user.tree.node_value.prediction
    data = user.project.grown.data
    cell = value_of_groups(user.tree, data, data.labelled, np.zeros(1500, np.int64), 1)
    assert cell.prediction[0] == pytest.approx(effect)
    acting = user.page("Segments").findChild(Acting)
    assert acting.isVisible() and f"{(effect * 10 - 1) * 1000:,.0f} per" in acting.profit.text()
