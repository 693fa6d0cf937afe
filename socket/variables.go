package socket

const (
	// VariablesHeader carries the settings that a caller has in its environment,
	// as a URL query from variable name to value. An engine's URL, key and options,
	// and proxies, are given as digests. seekd start --json prints the header's value.
	VariablesHeader = "Seekd-Variables"

	// ValuesHeader carries, in the same form, the values behind those digests. It
	// is sent only to the caller's own daemon, which applies them to this request.
	// seekd start --json prints the names of the variables, never their values.
	ValuesHeader = "Seekd-Values"
)
