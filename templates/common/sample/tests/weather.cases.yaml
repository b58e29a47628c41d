- name: known city
  tool: weather
  args: {city: London}
  expect: {ok: true, contains: [London, light rain, 11.2°C]}

- name: imperial units
  tool: weather
  args: {city: London, units: imperial}
  expect: {ok: true, contains: [52.2°F]}

- name: unknown city
  tool: weather
  args: {city: Atlantis}
  expect: {ok: false, contains: [Atlantis], not_contains: [mock-weather-key]}
