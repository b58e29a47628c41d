openapi: 3.1.1
info: {title: Nursery, version: "1"}
servers: [{url: /api}]
security: [{certificate: []}, {bearer: []}]
paths:
  /plants/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, exclusiveMinimum: 100}}
    patch:
      operationId: changePlant
      summary: Change some of a plant's details.
      requestBody:
        content:
          application/merge-patch+json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id: {type: string}
                price: {type: [number, "null"]}
                labels: {type: object, additionalProperties: {type: string}}
                size: {anyOf: [{type: integer}, {enum: [small, large]}]}
                2nd-name: {$ref: "#/components/schemas/Name", description: What else it is called.}
      responses: &done
        204: {description: Done.}
    put:
      operationId: replacePlant
      summary: Replace all of a plant's details.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [version, name, supplier, colours]
              properties:
                version: {const: 2}
                name: {$ref: "#/components/schemas/Name"}
                supplier: {type: [string, "null"]}
                colours: {type: array, minItems: 2, uniqueItems: true, items: {enum: [red, white, blue]}}
      responses: *done
  /payments:
    post:
      operationId: pay
      summary: Pay for an order by card or by voucher.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - type: object
                  required: [card]
                  properties: {card: {type: string}, cvc: {type: integer}}
                - type: object
                  required: [voucher]
                  properties: {voucher: {type: string}}
      responses: *done
  /labels:
    post:
      operationId: printLabels
      summary: Print labels from a file.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [layout]
              properties:
                layout: {contentMediaType: application/octet-stream}
                title: {type: string}
      responses:
        200: {description: The labels., content: {text/csv: {schema: {type: string}}}}
components:
  securitySchemes:
    certificate: {type: mutualTLS}
    bearer: {type: http, scheme: bearer}
  schemas:
    Name: {type: string, minLength: 3, examples: [Foxglove]}
