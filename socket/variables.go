package socket

// VariablesHeader carries the settings that a caller has in its environment,
// as a URL query from variable name to value. The daemon applies those that
// belong to a request, such as SEEKD_ENGINE, to this request alone. The others
// are sent as digests, and a search that they bear on is refused unless the
// daemon has the same values. seekd start --json prints the header's value.
const VariablesHeader = "Seekd-Variables"

// A StopRequest is the body of POST /v1/stop, which may be empty.
type StopRequest struct {
	// Handover asks a self-started daemon to leave the variables that it
	// inherited in the file at [HandoverPath], for its successor.
	Handover bool `json:"handover,omitempty"`
}

// HandoverPath is where the daemon at the socket path leaves its variables.
func HandoverPath(path string) string { return path + ".handover" }
