format: 1
name: fixtures
inject:
  goals: [Plan a trip]
