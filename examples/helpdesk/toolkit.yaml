format: 1
name: helpdesk
version: 0.1.0
description: Tools that read and change a helpdesk's tickets.
framework: python

tools:
  - tickets.py
  - notes.py

sandbox: true

config:
  HELPDESK_URL:
    description: Where the helpdesk's API is.
    mock: https://desk.test/api
  HELPDESK_TOKEN:
    description: A token for that API.
    mock: mock-helpdesk-token

effects:
  list_tickets: read
  get_ticket: read
  create_ticket: write
  close_ticket: write
  delete_ticket: destructive
  add_note: write
  read_notes: read

# Raising this is the tools' way to report a failure.
test:
  expected_errors: [HelpdeskError]

# Customers' details stay out of recordings and cases.
record:
  redact: [customer.email]
