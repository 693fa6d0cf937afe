module seekd

go 1.26.8

require (
	github.com/google/renameio/v2 v2.0.2
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.45.0
)
