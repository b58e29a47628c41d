format: 1
name: weather
version: 0.1.0
description: Current weather for any city.
framework: python

# Every public function in these files is a tool.
tools:
  - weather.py

# In mock mode, tools can write only in this folder, and reach neither local services nor your credentials.
sandbox: true

# A tool that does not say when to use it is warned of. Without this, that is only advice.
lint:
  rules: {description-when: warning}

# What the tools need from outside. A run gets the mock values unless it is --live.
config:
  WEATHER_API_KEY:
    description: Your OpenWeatherMap API key.
    secret: true
    mock: mock-weather-key
  WEATHER_API_URL:
    description: Where the weather API is.
    default: https://api.openweathermap.org/data/2.5
    mock: https://weather.test/data/2.5
