# The exchanges of one case, in order. Renew them with: toolkit test --record
- request:
    method: POST
    url: https://desk.test/api/tickets/1/comments
    headers: {Content-Type: application/json, Idempotency-Key: varies}
    credentials: [Bearer]
    json: {text: Cleaned the rollers., notify: false}
    free: [headers.Idempotency-Key]
  response:
    status: 201
    json: {data: {text: Cleaned the rollers., notify: false}}

- request:
    method: PATCH
    url: https://desk.test/api/tickets/1
    headers: {Content-Type: application/json}
    credentials: [Bearer]
    json: {status: closed}
  response:
    status: 200
    json:
      data:
        id: 1
        subject: The printer jams
        status: closed
        priority: normal
        customer: {email: mock-placeholder-email@example.test}

- request:
    method: GET
    url: https://desk.test/api/tickets/1
    credentials: [Bearer]
  response:
    status: 200
    json:
      data:
        id: 1
        subject: The printer jams
        status: closed
        priority: normal
        customer: {email: mock-placeholder-email@example.test}
