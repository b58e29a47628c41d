import os

ACCOUNT = os.environ.get("DEPOT_ACCOUNT")


class Depot:
    def __init__(self, town: str) -> None:
        self.town = town
        self.items: list[str] = []

    def store(self, item: str) -> str:
        """Put an item on the depot's shelves. Use it for what cannot be delivered.

        Args:
            item: What to keep.
        """
        self.items.append(item)
        return f"{len(self.items)} stored in {self.town}."


def show_account() -> list[str | None]:
    """Say whose depot this is, as read on import and as read now. Use it to check the settings."""
    return [ACCOUNT, os.environ.get("DEPOT_ACCOUNT")]
