from pydantic_ai import FunctionToolset

toolset = FunctionToolset()
numpy_only = FunctionToolset(docstring_format="numpy")


@toolset.tool_plain
def google(species: str, rows: int = 1) -> str:
    """Sow a bed.

    Use this in spring.

    Args:
        species (str): What to sow,
            such as leek.
        rows: How many.

    Returns:
        str: A label,
        on two lines.

    Raises:
        KeyError: Never.

    Note:
        Water afterwards.

    Warnings:
        Frost kills it.

    More prose.
    """


@toolset.tool_plain
def google_unhinted(species: str):
    """
    Args:
        species:
            What to sow.

    Returns:
        list[str]: The labels.
    """


@toolset.tool_plain
def cramped(species: str, rows: int):
    """Sow a bed.
    Args:
        species: What to sow.

    Keyword Args:
        rows: How many.

    Example: A short one
        cramped("leek", 1)

    Returns: nothing.
    """


@toolset.tool_plain
def numpy(species: str, rows: int, columns: int) -> str:
    """Sow a bed.

    Parameters
    ----------
    species : str
        What to sow,
        such as leek.
    rows, columns
        How many.

    Returns
    -------
    label : str
        A label.

    Notes
    -----
    Water afterwards.
    """


@toolset.tool_plain
def sphinx(species: str, rows: int) -> str:
    """Sow a bed.

    :param str species: What to sow,
        such as leek.
    :param rows: How many.
    :type rows: int
    :raises KeyError: Never.
    :return: A label.
    :rtype: str or None
    """


@toolset.tool_plain
def short_sphinx(species: str) -> str:
    """Sow a bed.

    :param species: What to sow."""


@toolset.tool_plain(docstring_format="sphinx")
def other_format(species: str) -> str:
    """Sow a bed.

    Args:
        species: What to sow.
    """


@numpy_only.tool_plain
def toolsets_format(species: str) -> str:
    """Sow a bed.

    Args:
        species: What to sow.
    """
