# Run by .packaging/release, which makes .packaging/generated and sets SEEKD_VERSION.
version: 2
project_name: seekd

snapshot:
  version_template: "{{ .Env.SEEKD_VERSION }}"

builds:
  - main: ./cmd/seekd
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - { src: .packaging/generated/NOTICES.txt, strip_parent: true }
      - { src: .packaging/generated/seekd.1, dst: man, strip_parent: true }
      - { src: .packaging/generated/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    section: net
    maintainer: The seekd project
    description: |-
      web search and page reading for coding agents and editors
      seekd searches the web and reads pages for every program on a machine, over
      a Unix socket, with one cache, one set of rules and one log.
    dependencies: [ca-certificates, passwd]
    suggests: [poppler-utils]
    scripts:
      postinstall: .packaging/maintainer-script
      preremove: .packaging/maintainer-script
      postremove: .packaging/maintainer-script
    contents:
      - { src: .packaging/systemd/system/*, dst: /usr/lib/systemd/system, file_info: &readable { mode: 0644 } }
      - { src: .packaging/systemd/user/*, dst: /usr/lib/systemd/user, file_info: *readable }
      - { src: .packaging/generated/seekd.1.gz, dst: /usr/share/man/man1/seekd.1.gz, file_info: *readable }
      - { src: .packaging/generated/completions/seekd.bash, dst: /usr/share/bash-completion/completions/seekd, file_info: *readable }
      - { src: .packaging/generated/completions/_seekd, dst: /usr/share/zsh/vendor-completions/_seekd, file_info: *readable }
      - { src: .packaging/generated/completions/seekd.fish, dst: /usr/share/fish/vendor_completions.d/seekd.fish, file_info: *readable }
      - { src: README.md, dst: /usr/share/doc/seekd/README.md, file_info: *readable }
      - { src: .packaging/generated/NOTICES.txt, dst: /usr/share/doc/seekd/NOTICES.txt, file_info: *readable }
      - { src: CHANGELOG.md, dst: /usr/share/doc/seekd/CHANGELOG.md, file_info: *readable }
      - { src: docs, dst: /usr/share/doc/seekd/docs, type: tree }

checksum:
  name_template: checksums.txt

release:
  disable: true
