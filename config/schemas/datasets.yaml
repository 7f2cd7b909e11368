type: object
propertyNames: {pattern: "^[a-z0-9-]+$"}
additionalProperties:
  type: object
  additionalProperties: false
  required: [title, credit, reader, counts]
  properties:
    title: {type: string}
    credit: {type: string, description: "Who made it, and its licence."}
    reader: {type: string, description: A key of READERS in lgi/datasets/readers.py.}
    revision: {type: integer, minimum: 1}
    counts: {type: object, additionalProperties: {type: integer}, description: What the reader must produce.}
    official_splits: {type: integer, minimum: 1}
    seeds_per_job: {type: integer, minimum: 1}
    recipes:
      description: Settings for all models, under "all", and for single ones, under their names.
      type: object
      additionalProperties: {$ref: settings.yaml}
    files:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [url, folder, sha256]
        properties:
          url: {type: string, description: The address of the folder that holds the files.}
          folder: {type: string, description: That folder's place in a mirror.}
          sha256: {type: object, additionalProperties: {type: [string, array], items: {type: string}}}
