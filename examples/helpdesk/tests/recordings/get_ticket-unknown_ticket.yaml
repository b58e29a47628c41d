# The exchanges of one case, in order. Renew them with: toolkit test --record
- request:
    method: GET
    url: https://desk.test/api/tickets/99
    credentials: [Bearer]
  response:
    status: 404
    json: {error: no such ticket}
