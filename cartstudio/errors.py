"""The one kind of error that users are meant to see."""


class CartStudioError(Exception):
    """Something the user can put right. The message is one plain sentence that names the cause."""
