"""How a result looks at the prompt and in a notebook."""

__all__ = ["Displayed"]


class Displayed:
    """A result that IPython displays as its `str`."""

    # IPython prefers a dataclass's own __repr__ to an inherited _repr_pretty_.
    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"text/plain": str(self)}
