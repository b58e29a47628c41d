# The exchanges of one case, in order. Renew them with: toolkit test --record
- request:
    method: GET
    url: https://desk.test/api/tickets
    query: {cursor: "2", status: open}
    credentials: [Bearer]
  response:
    status: 200
    json:
      data:
        - id: 3
          subject: Cheap watches
          status: open
          priority: normal
          customer: {email: mock-placeholder-email@example.test}
      next_cursor: null
