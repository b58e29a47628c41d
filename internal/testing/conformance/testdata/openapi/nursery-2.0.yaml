swagger: "2.0"
info: {title: Nursery, version: "1"}
host: nursery.test
basePath: /v1
schemes: [https]
consumes: [application/json]
produces: [application/json]
securityDefinitions:
  key: {type: apiKey, in: header, name: X-Key}
  account: {type: apiKey, in: query, name: account}
  login: {type: basic}
  machine: {type: oauth2, flow: application, tokenUrl: "https://login.nursery.test/token", scopes: {write: Change plants.}}
security: [{key: []}]
paths:
  /plants:
    get:
      operationId: listPlants
      summary: List the plants in stock.
      security: [{key: [], account: []}]
      parameters:
        - {name: beds, in: query, required: true, type: array, items: {type: integer}}
        - {name: rows, in: query, type: array, items: {type: integer}, collectionFormat: ssv}
        - {name: pots, in: query, type: array, items: {type: integer}, collectionFormat: tsv}
        - {name: sizes, in: query, type: array, items: {type: integer}, collectionFormat: pipes}
        - {name: years, in: query, type: array, items: {type: integer}, collectionFormat: multi}
        - {name: from, in: query, required: true, type: string, format: date}
        - {name: hardy, in: query, type: boolean}
        - {name: X-Zones, in: header, type: array, items: {type: integer}, collectionFormat: pipes}
      responses:
        200: {description: The plants., schema: {type: array, items: {$ref: "#/definitions/Plant"}}}
    post:
      operationId: addPlant
      summary: Add a plant to the stock.
      security: [{machine: [write]}]
      parameters:
        - {name: plant, in: body, required: true, schema: {$ref: "#/definitions/Plant"}}
      responses:
        201: {description: The plant., schema: {$ref: "#/definitions/Plant"}}
  /plants/{ids}/notes:
    parameters:
      - {name: ids, in: path, required: true, type: array, items: {type: integer}}
    post:
      operationId: addNote
      summary: Add a note to some plants.
      security: [{login: []}]
      consumes: [application/x-www-form-urlencoded]
      parameters:
        - {name: note, in: formData, required: true, type: string, minLength: 12}
        - {name: weeks, in: formData, type: array, items: {type: integer}}
        - {name: days, in: formData, type: array, items: {type: integer}, collectionFormat: multi}
      responses:
        204: {description: Added.}
    put:
      operationId: replaceNotes
      summary: Replace the notes of some plants from a file.
      security: []
      consumes: [multipart/form-data]
      parameters:
        - {name: notes, in: formData, required: true, type: file}
        - {name: keep, in: formData, type: integer, minimum: 3}
      responses:
        204: {description: Replaced.}
definitions:
  Plant:
    type: object
    required: [name, light]
    properties:
      id: {type: integer, readOnly: true}
      name: {type: string, example: Foxglove}
      light: {type: string, enum: [sun, shade]}
      height: {type: number, minimum: 0, exclusiveMinimum: true}
      parents: {type: array, items: {$ref: "#/definitions/Plant"}}
