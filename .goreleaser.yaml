version: 2
project_name: toolkit

before:
  hooks:
    - go test ./cmd -count 1 -run ManPagesAndCompletions -extras ../build

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w
      - -X toolkit/internal/base/buildinfo.Version={{ .Version }}
      # Scaffolded workflows download toolkit from this repository's releases.
      - -X toolkit/internal/base/buildinfo.Source={{ envOrDefault "TOOLKIT_SOURCE" "" }}

# Scaffolded workflows depend on the names of the archives and of the checksum file.
archives:
  - name_template: "toolkit_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - {src: build/man/*, dst: man, strip_parent: true}
      - {src: build/completions/*, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb]
    description: Scaffold, lint, run, test and publish Python tools for AI agents
    maintainer: The toolkit authors
    homepage: '{{ envOrDefault "TOOLKIT_SOURCE" "" }}'
    license: MIT
    section: devel
    # Reading a toolkit needs none of these.
    recommends: ["python3 (>= 3.10)", python3-venv, git]
    contents:
      - {src: build/man/*, dst: /usr/share/man/man1/}
      - {src: build/completions/toolkit.bash, dst: /usr/share/bash-completion/completions/toolkit}
      - {src: build/completions/_toolkit, dst: /usr/share/zsh/vendor-completions/_toolkit}
      - {src: build/completions/toolkit.fish, dst: /usr/share/fish/vendor_completions.d/toolkit.fish}
      - {src: LICENSE, dst: /usr/share/doc/toolkit/copyright}
      - {src: README.md, dst: /usr/share/doc/toolkit/README.md}
      - {src: docs, dst: /usr/share/doc/toolkit/docs, type: tree}

checksum:
  name_template: checksums.txt

release:
  # A binary with no source stamped in must not be published. This also lets a clone with no remote be checked.
  disable: '{{ not (isEnvSet "TOOLKIT_SOURCE") }}'
  # Scaffolded manifests point editors at this file.
  extra_files:
    - glob: docs/toolkit.schema.json
