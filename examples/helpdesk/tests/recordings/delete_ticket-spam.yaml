# The exchanges of one case, in order. Renew them with: toolkit test --record
- request:
    method: DELETE
    url: https://desk.test/api/tickets/3
    credentials: [Bearer]
  response:
    status: 200
    json:
      data:
        id: 3
        subject: Cheap watches
        status: open
        priority: normal
        customer: {email: mock-placeholder-email@example.test}
