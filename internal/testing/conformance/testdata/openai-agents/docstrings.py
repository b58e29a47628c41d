from agents import function_tool


@function_tool
def undocumented(town: str):
    return town


@function_tool
def google(town: str, nights: int):
    """Book a room.

    A second paragraph.

    Args:
        town (str): Where to stay, which
            may be a village.
        nights: How long.

    Returns:
        The booking.

    Text after a section.
    """


@function_tool
def no_blank_line(town: str):
    """
    Book a room.
    Args:
        town: Where to stay.
    Returns:
        The booking.
    """


@function_tool
def returns_without_blank_line(town: str):
    """Book a room.
    Returns:
        The booking.
    """


@function_tool
def own_title(town: str):
    """Book a room.

    Rules:
        Never book twice.

    Ask first.

    Args:
        town: Where to stay.
    """


@function_tool
def title_first(town: str):
    """
    Purpose:
        Book a room.
    """


@function_tool
def only_args(town: str):
    """
    Args:
        town: Where to stay.
    """


@function_tool
def flat_args(town: str):
    """Book a room.

    Args:
    town: Where to stay.
    """


@function_tool
def bulleted(town: str):
    """Book a room.

    Parameters:
        - town: Where to stay.
    """


@function_tool
def numpy(town: str, nights: int):
    """Book a room.

    Parameters
    ----------
    town : str
        Where to stay.
    nights : int, optional
        How long,
        at most.

    Returns
    -------
    str
        The booking.
    """


@function_tool
def sphinx(town: str, nights: int):
    """Book a room.

    :param town: Where to stay, which
        may be a village.
    :param int nights: How long.
    :return: The booking.
    """


@function_tool
def mixed(town: str):
    """Book a room.

    Args:
        town: Where to stay.

    :return: The booking.
    """


@function_tool(docstring_style="numpy")
def wrong_style(town: str):
    """Book a room.

    Args:
        town: Where to stay.
    """


@function_tool(use_docstring_info=False)
def ignored(town: str):
    """Book a room.

    Args:
        town: Where to stay.
    """
