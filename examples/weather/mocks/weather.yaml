# The first entry that matches answers the request. Only the parts written here must match.
- request:
    method: GET
    url: https://weather.test/data/2.5/weather
    query: {q: London, units: metric}
  response:
    status: 200
    json:
      name: London
      sys: {country: GB}
      weather: [{description: light rain}]
      main: {temp: 11.2, feels_like: 10.4, humidity: 81}
      wind: {speed: 4.6}

- request:
    method: GET
    url: https://weather.test/data/2.5/weather
    query: {q: London, units: imperial}
  response:
    status: 200
    json:
      name: London
      sys: {country: GB}
      weather: [{description: light rain}]
      main: {temp: 52.2, feels_like: 50.7, humidity: 81}
      wind: {speed: 10.3}

- request:
    method: GET
    url: https://weather.test/data/2.5/weather
    query: {q: Atlantis}
  response:
    status: 404
    json: {cod: "404", message: city not found}
