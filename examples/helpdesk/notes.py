import sqlite3
from contextlib import closing
from pathlib import Path

_DATABASE = Path(__file__).with_name("notes.db")


def _connect() -> sqlite3.Connection:
    database = sqlite3.connect(_DATABASE)
    database.execute("CREATE TABLE IF NOT EXISTS notes (ticket INTEGER, text TEXT)")
    return database


def add_note(ticket_id: int, text: str) -> str:
    """Keep a private note on a ticket. Use it for what the customer should not see.

    Args:
        ticket_id: The ticket's id, from list_tickets.
        text: What to remember.
    """
    with closing(_connect()) as database:
        database.execute("INSERT INTO notes VALUES (?, ?)", (ticket_id, text))
        database.commit()
    return f"Noted on ticket {ticket_id}."


def read_notes(ticket_id: int) -> list[str]:
    """Read the private notes on a ticket, oldest first. Use it to learn what has been tried.

    Args:
        ticket_id: The ticket's id, from list_tickets.
    """
    with closing(_connect()) as database:
        return [text for (text,) in database.execute("SELECT text FROM notes WHERE ticket = ?", (ticket_id,))]
