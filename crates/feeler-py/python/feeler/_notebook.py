"""A report's page within a notebook."""

from html import escape


def frame(page: str) -> str:
    """The page in a frame of its own, which keeps its styles and its script apart from the notebook's."""
    style = "width: 100%; height: 600px; border: 1px solid #d9dee6"
    return f'<iframe title="Feeler report" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
