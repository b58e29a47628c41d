openapi: 3.0.4
info: {title: Nursery, version: "1"}
servers: [{url: "https://nursery.test/v1"}]
security: [{bearer: []}]
paths:
  /simple/{one}/{list}/{object}/{exploded}:
    get:
      operationId: simpleStyle
      summary: Find plants by the simple style.
      security: [{header: []}]
      parameters:
        - {name: one, in: path, required: true, schema: {type: string, format: uuid}}
        - {name: list, in: path, required: true, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: object, in: path, required: true, schema: {$ref: "#/components/schemas/Spot"}}
        - {name: exploded, in: path, required: true, explode: true, schema: {$ref: "#/components/schemas/Spot"}}
        - {name: X-List, in: header, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: X-Object, in: header, explode: true, schema: {$ref: "#/components/schemas/Spot"}}
      responses: &done
        204: {description: Done.}
  /label/{one}/{list}/{exploded}:
    get:
      operationId: labelStyle
      summary: Find plants by the label style.
      security: [{query: []}]
      parameters:
        - {name: one, in: path, required: true, style: label, schema: {type: integer}}
        - {name: list, in: path, required: true, style: label, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: exploded, in: path, required: true, style: label, explode: true, schema: {$ref: "#/components/schemas/Spot"}}
      responses: *done
  /matrix/{one}/{object}/{exploded}:
    get:
      operationId: matrixStyle
      summary: Find plants by the matrix style.
      security: [{cookie: []}]
      parameters:
        - {name: one, in: path, required: true, style: matrix, schema: {type: boolean}}
        - {name: object, in: path, required: true, style: matrix, schema: {$ref: "#/components/schemas/Spot"}}
        - {name: exploded, in: path, required: true, style: matrix, explode: true, schema: {$ref: "#/components/schemas/Numbers"}}
      responses: *done
  /plants:
    get:
      operationId: queryStyles
      summary: Find plants by the styles of a query.
      security: [{header: [], query: []}]
      parameters:
        - {name: repeated, in: query, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: commas, in: query, explode: false, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: pairs, in: query, explode: false, schema: {$ref: "#/components/schemas/Spot"}}
        - {name: spaces, in: query, style: spaceDelimited, explode: false, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: pipes, in: query, style: pipeDelimited, explode: false, schema: {$ref: "#/components/schemas/Numbers"}}
        - {name: deep, in: query, style: deepObject, explode: true, schema: {$ref: "#/components/schemas/Spot"}}
        - {name: filter, in: query, content: {application/json: {schema: {$ref: "#/components/schemas/Spot"}}}}
        - {name: link, in: query, required: true, allowReserved: true, schema: {type: string}, example: "/a:b"}
        - {name: class, in: query, required: true, schema: {type: string, pattern: "^[A-Z]{2}-[0-9]{3}$"}}
        - {name: visits, in: cookie, explode: false, schema: {$ref: "#/components/schemas/Numbers"}}
      responses: *done
    post:
      operationId: addPlant
      summary: Add a plant to the stock.
      security: [{machine: [write]}]
      parameters:
        - {name: name, in: query, schema: {type: integer}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Plant"}}}
      responses:
        201: {description: The plant., content: {application/json: {schema: {$ref: "#/components/schemas/Plant"}}}}
    delete:
      operationId: removePlants
      summary: Remove plants from the stock.
      security: [{basic: []}]
      requestBody:
        required: true
        content: {application/vnd.nursery+json: {schema: {$ref: "#/components/schemas/Numbers"}}}
      responses: *done
  /orders:
    post:
      operationId: placeOrder
      summary: Order plants with a form.
      security: [{digest: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [customer]
              properties:
                customer: {type: string, format: email}
                plants: {$ref: "#/components/schemas/Numbers"}
                pots: {$ref: "#/components/schemas/Numbers"}
                spot: {$ref: "#/components/schemas/Spot"}
            encoding:
              pots: {style: pipeDelimited, explode: false}
              spot: {style: deepObject, explode: true}
      responses: *done
  /photos:
    servers: [{url: "https://uploads.nursery.test"}]
    post:
      operationId: addPhotos
      summary: Upload photos of plants.
      security: [{person: [write]}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [cover]
              properties:
                cover: {type: string, format: binary}
                others: {type: array, items: {type: string, format: binary}}
                caption: {type: string}
                plant: {type: object, properties: {name: {type: string}}}
      responses: *done
    put:
      operationId: replacePhoto
      summary: Replace the photo of the nursery.
      security: [{openid: []}]
      requestBody:
        required: true
        content: {application/octet-stream: {schema: {type: string, format: binary}}}
      responses: *done
  /notice:
    put:
      operationId: setNotice
      summary: Set the notice on the gate.
      security: [{}, {bearer: []}]
      requestBody:
        required: true
        content: {text/plain: {schema: {type: string, minLength: 20}}}
      responses: *done
components:
  securitySchemes:
    header: {type: apiKey, in: header, name: X-Key}
    query: {type: apiKey, in: query, name: key}
    cookie: {type: apiKey, in: cookie, name: session}
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic}
    digest: {type: http, scheme: digest}
    openid: {type: openIdConnect, openIdConnectUrl: "https://login.nursery.test/openid"}
    machine:
      type: oauth2
      flows: {clientCredentials: {tokenUrl: /token, scopes: {write: Change plants.}}}
    person:
      type: oauth2
      flows: {implicit: {authorizationUrl: "https://login.nursery.test", scopes: {write: Change plants.}}}
  schemas:
    Numbers: {type: array, minItems: 2, items: {type: integer}}
    Spot:
      type: object
      required: [bed, row]
      additionalProperties: false
      properties: {bed: {type: string}, row: {type: integer}}
    Plant:
      allOf:
        - type: object
          required: [id, name, sown]
          properties:
            id: {type: integer, readOnly: true}
            name: {type: string, maxLength: 4}
            sown: {type: string, format: date-time, nullable: true}
        - type: object
          required: [home]
          properties:
            light: {type: string, enum: [sun, shade]}
            parents: {type: array, items: {$ref: "#/components/schemas/Plant"}}
            home:
              oneOf: [{$ref: "#/components/schemas/Pot"}, {$ref: "#/components/schemas/Bed"}]
              discriminator: {propertyName: kind}
    Pot:
      type: object
      required: [kind, litres]
      properties: {kind: {type: string}, litres: {type: number, multipleOf: 2.5, minimum: 4}}
    Bed:
      type: object
      required: [kind, spot]
      properties: {kind: {type: string}, spot: {$ref: "#/components/schemas/Spot"}}
