- name: spam
  tool: delete_ticket
  args: {ticket_id: 3}
  recording: recordings/delete_ticket-spam.yaml
  expect:
    ok: true
    equals: Deleted ticket 3.
    requests: [{method: DELETE, url: https://desk.test/api/tickets/3}]
