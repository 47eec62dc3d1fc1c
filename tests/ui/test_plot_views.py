"""All rows, and the slice through one record."""

from PySide6.QtCore import QTimer

from cartstudio.diagram.plot import layers
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.project.file.saving import save_project
from cartstudio.ui.state.node import Node
from tests.tables import penguins
from tests.ui.user import wait_until


def test_a_click_among_all_rows_borrows_the_other_columns_from_a_row_nearby(birds):
    assert birds.space.plot_pane.all_rows.isChecked()
    assert birds.plot.caption.startswith("Shade: commonest class among the rows there.")
    birds.move(birds.plot.viewport(), birds.at_place(177, 56))
    assert birds.tree_view.item.hovered == 3
    birds.click_place(177, 56)
    record = birds.state.record
    assert (birds.state.trace.leaf, birds.state.view.traced_row) == (3, None)
    lenders = penguins().query(
        f"body_mass_g == {record['body_mass_g']} and bill_depth_mm == {record['bill_depth_mm']}"
    )
    assert record["island"] == "Dream"
    assert 58 in lenders["bill_length_mm"].tolist()
    birds.click_node(6)
    assert birds.state.record == record
    assert len(birds.plot.diagram.boxes_of(6))


def test_the_view_is_saved_and_a_tree_without_rows_has_only_the_slice(birds, tmp_path):
    save_project(tmp_path / "tree.cart", birds.project, birds.state.view, tree_only=True)
    birds.press("This record")
    assert birds.plot.diagram.is_hollow.any()
    save_project(tmp_path / "all.cart", birds.project, birds.state.view)
    birds.press("All rows")
    assert birds.plot.diagram.is_hollow is None
    pane = birds.open(tmp_path / "all.cart").space.plot_pane
    assert pane.this_record.isChecked()
    assert birds.plot.caption.startswith("Regions for island")
    pane = birds.open(tmp_path / "tree.cart").space.plot_pane
    assert not pane.switch.isVisible()
    assert birds.plot.caption.startswith("Regions for")


def test_the_classic_picture_has_no_switch_and_no_labels(user):
    user.press("Circles and triangles")
    assert not user.space.plot_pane.switch.isVisible()
    assert (user.plot.caption, layers.labels(user.plot.diagram, user.plot.frame)) == ("", [])


def test_the_exported_plot_has_the_cells_labels(birds, tmp_path):
    export(birds.project, birds.state.view, tmp_path / "a.svg", ExportOptions("plot"))
    text = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert ">93% Chinstrap<" in text
    assert "of 60<" in text


def test_many_rows_are_redrawn_once_the_changes_pause(user):
    def picture():
        wait_until(lambda: not any(t.isActive() for t in user.plot.item.findChildren(QTimer)))
        return user.plot.grab().toImage()

    user.press("Customer churn")
    plain = picture()
    user.state.select(Node(user.tree, 1))
    early = user.plot.grab().toImage()
    assert picture() not in (plain, early)
    user.state.select(None)
    assert picture() == plain
