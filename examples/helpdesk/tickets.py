from typing import Any, Literal

from client import send


def list_tickets(status: Literal["open", "closed"] = "open", cursor: str | None = None) -> dict[str, Any]:
    """List one page of tickets. Use it to find a ticket's id.

    Args:
        status: Which tickets to list.
        cursor: The next_cursor of the page before, to get the page after it.
    """
    query = {"status": status, "cursor": cursor} if cursor else {"status": status}
    page = send("GET", "/tickets", query=query)
    tickets = [{"id": ticket["id"], "subject": ticket["subject"]} for ticket in page["data"]]
    return {"tickets": tickets, "next_cursor": page.get("next_cursor")}


def get_ticket(ticket_id: int) -> dict[str, Any]:
    """Get a ticket's subject, status, priority and customer. Use it before you change the ticket.

    Args:
        ticket_id: The ticket's id, from list_tickets.
    """
    return send("GET", f"/tickets/{ticket_id}")["data"]


def create_ticket(subject: str, priority: Literal["low", "normal", "high"] = "normal") -> str:
    """Open a new ticket. Use it when list_tickets has none for the problem.

    Args:
        subject: The problem, in one line.
        priority: How soon it needs an answer.
    """
    ticket = send("POST", "/tickets", body={"subject": subject, "priority": priority})["data"]
    return f"Opened ticket {ticket['id']}."


def close_ticket(ticket_id: int, comment: str) -> str:
    """Add a last comment to a ticket and close it. Use it once the problem is solved.

    Args:
        ticket_id: The ticket's id, from list_tickets.
        comment: How the problem was solved.
    """
    send("POST", f"/tickets/{ticket_id}/comments", body={"text": comment, "notify": False})
    send("PATCH", f"/tickets/{ticket_id}", body={"status": "closed"})
    return f"Closed ticket {ticket_id}."


def delete_ticket(ticket_id: int) -> str:
    """Delete a ticket for good. Use it only for spam; close any other.

    Args:
        ticket_id: The ticket's id, from list_tickets.
    """
    send("DELETE", f"/tickets/{ticket_id}")
    return f"Deleted ticket {ticket_id}."
