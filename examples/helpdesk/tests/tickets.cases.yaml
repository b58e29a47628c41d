- name: first page
  tool: list_tickets
  recording: recordings/list_tickets-first_page.yaml
  expect:
    equals:
      tickets: [{id: 1, subject: The printer jams}, {id: 2, subject: No sound in calls}]
      next_cursor: "2"

- name: second page
  tool: list_tickets
  args: {cursor: "2"}
  recording: recordings/list_tickets-second_page.yaml
  expect:
    equals: {tickets: [{id: 3, subject: Cheap watches}], next_cursor: null}

- name: unknown ticket
  tool: get_ticket
  args: {ticket_id: 99}
  recording: recordings/get_ticket-unknown_ticket.yaml
  expect: {ok: false, contains: [404 Not Found]}

- name: close, then read
  recording: recordings/close_ticket-close_then_read.yaml
  steps:
    - tool: close_ticket
      args: {ticket_id: 1, comment: Cleaned the rollers.}
      expect:
        requests:
          - {method: POST, url: "https://desk.test/api/tickets/1/comments", json: {notify: false}}
          - {method: PATCH, url: "https://desk.test/api/tickets/1", json: {status: closed}}
    - {tool: get_ticket, args: {ticket_id: 1}, expect: {json: {status: closed}}}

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

- name: spam
  tool: delete_ticket
  args: {ticket_id: 3}
  recording: recordings/delete_ticket-spam.yaml
  expect:
    ok: true
    equals: Deleted ticket 3.
    requests: [{method: DELETE, url: https://desk.test/api/tickets/3}]
