- request:
    method: GET
    url: https://timetable.test/v1/trains
    query: {from: London}
  response:
    status: 200
    json:
      trains:
        - {leaves: "07:01", arrives: "10:18", fare: 78.5, sold_out: false}
        - {leaves: "09:31", arrives: "12:47", fare: 112, sold_out: true}
