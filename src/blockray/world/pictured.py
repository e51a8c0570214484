"""What Jupyter draws."""


class Pictured:
    """Shows as a picture in a notebook; as its `repr`, if it is empty or too large for one."""

    def _repr_png_(self) -> bytes | None:
        from blockray.view.notebook import png_of

        return png_of(self)
