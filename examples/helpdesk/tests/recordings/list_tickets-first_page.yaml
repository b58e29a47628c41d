# The exchanges of one case, in order. Renew them with: toolkit test --record
- request:
    method: GET
    url: https://desk.test/api/tickets
    query: {status: open}
    credentials: [Bearer]
  response:
    status: 200
    json:
      data:
        - id: 1
          subject: The printer jams
          status: open
          priority: normal
          customer: {email: mock-placeholder-email@example.test}
        - id: 2
          subject: No sound in calls
          status: open
          priority: normal
          customer: {email: mock-placeholder-email-2@example.test}
      next_cursor: "2"
