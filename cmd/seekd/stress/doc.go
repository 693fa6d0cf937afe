// Package stress tests the promises of docs/dev/robustness.md against the built
// binary. Its tests are short and seeded; these run them at length, and log
// their counts:
//
//	go test ./cmd/seekd/stress -v -timeout 1h -long
//	go test ./cmd/seekd/stress -v -run Damage -long -seed 7
//
// Those that need to mount a file system have the e2e tag.
package stress
