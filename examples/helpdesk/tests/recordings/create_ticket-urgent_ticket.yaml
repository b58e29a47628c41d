# The exchanges of one case, in order. Renew them with: toolkit test --record
- request:
    method: POST
    url: https://desk.test/api/tickets
    headers: {Content-Type: application/json, Idempotency-Key: varies}
    credentials: [Bearer]
    json: {subject: The lift is stuck, priority: high}
    free: [headers.Idempotency-Key]
  response:
    status: 201
    json: {data: {id: 4, status: open, subject: The lift is stuck, priority: high}}
