"""A change that the user has asked for, while its tree is still being grown."""

from dataclasses import dataclass, replace

from cartstudio.data.matching import match_columns, read_like
from cartstudio.data.preparing.identity import new_names
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.reading import change_options, read_table
from cartstudio.data.steps import Step
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.ui.state.loading import with_target
from cartstudio.ui.state.unasked import NO_TARGET
from cartstudio.wording.catalogue import _
from cartstudio.wording.own_words import table_title


@dataclass(frozen=True)
class PendingChange:
    recipe: Recipe
    options: ImportOptions | None = None
    reloads: bool = False
    steps: tuple[Step, ...] | None = None

    def with_table_read(self, progress: Progress) -> Recipe:
        """Return the recipe with its table read or prepared again, if the change asks for that."""
        recipe = self.recipe
        old = recipe.table
        table = old.raw
        if self.reloads and table.path is not None:
            table = read_table(table.path, options=self.options or table.options, progress=progress)
        elif self.options is not None:
            table = change_options(table, self.options, progress)
        elif self.steps is None:
            return recipe
        test = recipe.test
        if table is not old.raw and test and test.path is not None and test.path.exists():
            test = read_like(test.path, table.readings, progress=progress)[0]
        table = prepare(table, old.steps if self.steps is None else self.steps, progress)
        names = match_columns(list(old.frame.columns), list(table.frame.columns))
        names |= new_names(old.readings, table.readings)
        recipe = replace(recipe.with_columns(names), table=table, test=test)
        if recipe.target == NO_TARGET:
            return recipe
        if recipe.target not in names:
            if self.reloads:
                raise CartStudioError(
                    _(
                        "{file} no longer has a column called {column}.",
                        file=table_title(table.name),
                        column=recipe.target,
                    )
                )
            if table.raw is not old.raw:  # It may be another sheet.
                recipe = replace(recipe, ticks={}, chosen_roles={}, test=None)
            return with_target(recipe, NO_TARGET)
        target = names[recipe.target]
        fresh = replace(recipe, target=target)
        is_alike = table.readings[target].kind == old.readings[recipe.target].kind
        if is_alike and self.steps is not None and table.readings[target].kind == "category":
            classes = set(old.frame[recipe.target].cat.categories)
            is_alike = classes == set(table.frame[target].cat.categories)
        return fresh if is_alike else with_target(fresh, target)
