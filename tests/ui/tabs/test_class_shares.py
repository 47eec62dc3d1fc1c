from PySide6.QtGui import QGuiApplication

from tests.project.test_priors import screening
from tests.ui.user import CONTROL, Key, cells_of


def test_the_window_follows_equal_shares(user, tmp_path):
    def choose_equal(dialog):
        user.choose(dialog.priors, "Treat all", within=dialog)
        user.press("OK", within=dialog)

    frame = screening(ill=(40, 10), well=(90, 360)).replace("ill", "=ill")
    user.open_frame(frame, tmp_path)
    user.options()
    user.press("Rare classes and costs…", choose_equal)
    assert "On rows it had not seen, by your class shares" in user.summary
    assert "80% right" in user.summary
    assert "always answering well would get 50%" in user.summary
    wording = user.tree_view.shown.wording
    boxes = {f"{wording.title(leaf)} {wording.footer(leaf)}" for leaf in user.tree.leaves}
    assert boxes == {"80% =ill from 130 rows", "20% =ill from 370 rows"}
    assert cells_of(user.tab("Accuracy").tables.matrix)[-1][:3] == ["Calls right", "80%", "80%"]
    user.click_cell(user.tab("Rows").sheet, 0)
    assert "80% by your class shares, from the 130 similar rows, against 50%" in user.texts()
    rules = user.tab("Segments").sheet
    assert [line[3] for line in cells_of(rules)] == ["80%", "20%"]
    user.click_cell(rules, 0)
    user.key(Key.Key_C, CONTROL, on=rules)
    assert "\t'=ill so far\n" in QGuiApplication.clipboard().text()
