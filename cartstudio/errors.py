"""The one kind of error that users are meant to see."""

from cartstudio.messages import Message


class CartStudioError(Exception):
    """Something the user can put right. `str()` gives one plain sentence that names the cause.

    The lower layers raise it with a `Message`, and the upper ones with a translated sentence.
    """

    @property
    def message(self) -> Message:
        """Return the cause, in a form that can be kept or be a fact of another message."""
        (cause,) = self.args
        return cause if isinstance(cause, Message) else Message.of_text(str(cause))
