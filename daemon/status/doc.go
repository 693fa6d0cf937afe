// Package status reports on the daemon: whether searches can be expected to work,
// what it has done, and the same as Prometheus metrics. It goes by what has been
// seen, and spends none of an engine's allowance.
package status
