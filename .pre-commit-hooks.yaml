- id: toolkit-lint
  name: toolkit lint
  description: Check Python tools for AI agents as a model will see them.
  entry: toolkit lint
  language: golang
  # A change to one file can break a tool in another, so the whole toolkit is checked.
  pass_filenames: false
  files: \.(py|ya?ml|toml|txt|json)$
