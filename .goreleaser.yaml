version: 2
project_name: toolkit

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w
      - -X toolkit/internal/buildinfo.Version={{ .Version }}
      # Scaffolded workflows download toolkit from this repository's releases.
      - -X toolkit/internal/buildinfo.Source={{ envOrDefault "TOOLKIT_SOURCE" "" }}

# Scaffolded workflows depend on the names of the archives and of the checksum file.
archives:
  - name_template: "toolkit_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*]

checksum:
  name_template: checksums.txt
