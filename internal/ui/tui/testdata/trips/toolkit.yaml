format: 1
name: trips
version: 0.3.0
tools: [trips.py, trouble.py]
config:
  RAIL_API_KEY:
    description: Key for the timetable service.
    secret: true
    mock: mock-rail-key
  RAIL_API_URL:
    default: https://timetable.test/v1
