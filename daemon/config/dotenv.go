package config

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"
)

// parseAssignment reads one line of secrets.env. A blank line or a comment has
// no name. The error never repeats the line, as the library's would.
func parseAssignment(line string) (name, value string, err error) {
	// The library would expand the $ in a password, so it sees a stand-in.
	pairs, err := godotenv.Unmarshal(strings.ReplaceAll(line, "$", "\x00"))
	if _, nameless := pairs[""]; err != nil || nameless || len(pairs) > 1 {
		return "", "", errors.New("a line must be NAME=value, with any quotes closed")
	}
	for name, value = range pairs {
		value = strings.ReplaceAll(value, "\x00", "$")
	}
	return name, value, nil
}

// assignment returns the line that parseAssignment reads as name and value.
func assignment(name, value string) (string, error) {
	for _, quoted := range []string{"'" + value + "'", strconv.Quote(value), value} {
		line := name + "=" + quoted
		if _, read, err := parseAssignment(line); err == nil && read == value && !strings.Contains(line, "\n") {
			return line, nil
		}
	}
	return "", errors.New(name + " has quotes that secrets.env cannot hold")
}

// ParseKey returns the key in what someone pasted or piped: the key alone, in
// quotes or not, or the setting's line from an env file.
func (s *Setting) ParseKey(input string) string {
	input = strings.TrimSpace(strings.TrimPrefix(input, "\ufeff"))
	if name, value, err := parseAssignment(input); err == nil && slices.Contains(s.Variables(), name) {
		return value
	}
	return strings.Trim(input, `"'`)
}
