name: toolkit lint
description: >-
  Check Python tools for AI agents, mark the worst findings on the pull request, and list them in the job's summary.

inputs:
  path:
    description: The toolkit's folder, a Python file or a JSON list of tools.
    default: .
  strict:
    description: Fail on warnings too.
    default: "false"
  min-score:
    description: Fail if a tool scores below this, from 0 to 100.
    default: "0"
  sarif-file:
    description: Also write the findings to this file as SARIF, for code scanning.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build toolkit
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/toolkit-bin/" .
    - name: Lint
      shell: bash
      # Inputs go through the environment, so that none is read as shell code.
      env:
        LINT_PATH: ${{ inputs.path }}
        LINT_STRICT: ${{ inputs.strict }}
        LINT_MIN_SCORE: ${{ inputs.min-score }}
        LINT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        toolkit="$RUNNER_TEMP/toolkit-bin/toolkit"
        if [ -n "$LINT_SARIF_FILE" ]; then
          "$toolkit" lint --format sarif -- "$LINT_PATH" > "$LINT_SARIF_FILE" || [ $? -eq 1 ]
        fi
        "$toolkit" lint --format github --strict="$LINT_STRICT" --min-score "$LINT_MIN_SCORE" -- "$LINT_PATH"
