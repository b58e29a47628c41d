- name: urgent ticket
  tool: create_ticket
  args: {subject: The lift is stuck, priority: high}
  recording: recordings/create_ticket-urgent_ticket.yaml
  expect:
    ok: true
    equals: Opened ticket 4.
    requests:
      - method: POST
        url: https://desk.test/api/tickets
        json: {subject: The lift is stuck, priority: high}
