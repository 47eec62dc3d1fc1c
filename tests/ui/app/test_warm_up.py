"""What is loaded in the background, and when."""

from cartstudio.data import reading
from cartstudio.tree.explain.kernels.slicing import slice_plane
from cartstudio.ui.app import window
from cartstudio.ui.state.samples import PENGUINS, SAMPLES


def test_a_table_is_read_without_waiting_for_the_other_libraries(user, monkeypatch):
    def noted(module, name):
        usual = getattr(module, name)

        def call(*arguments, **options):
            calls.append(name)
            return usual(*arguments, **options)

        monkeypatch.setattr(module, name, call)

    user.open(PENGUINS.path)  # By now the window has begun its own warm-up.
    calls = []
    noted(reading, "read_table")
    noted(window, "warm_up")
    user.open(PENGUINS.path, "species")
    assert calls == ["read_table", "warm_up"]


def test_a_tree_of_categories_needs_no_kernel_that_the_window_must_compile(user):
    weather = next(each for each in SAMPLES if "weather" in str(getattr(each, "path", "")))
    user.window.open(weather)
    user.settle()
    assert user.plot.diagram.regions.leaves.size > 1
    assert {str(types[8].dtype) for types in slice_plane.signatures} == {"float64"}
