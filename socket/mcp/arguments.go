package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"seekd/search"
)

// maxInteger is the largest integer that every JSON decoder keeps exactly.
const maxInteger = 1 << 53

// A property is one argument in a tool's schema.
type property struct{ Type string }

// decodeArguments fills args, and returns a warning line that names any unknown
// arguments. Those are not refused, because some hosts add their own.
func decodeArguments(raw json.RawMessage, schema map[string]property, args any) (warning string, err error) {
	given := gjson.ParseBytes(raw) // the SDK has checked that it is JSON
	if given.Type == gjson.Null {
		return "", nil
	}
	if !given.IsObject() {
		return "", errors.New("the arguments must be an object")
	}
	var unknown []string
	values := map[string]any{}
	for name, value := range given.ForEach {
		property, known := schema[name.Str]
		if !known {
			unknown = append(unknown, name.Str)
		}
		values[name.Str] = coerce(value, property.Type)
	}
	if len(unknown) > 0 {
		slices.Sort(unknown)
		warning = "Warning: unknown arguments: " + escape(search.Truncate(strings.Join(unknown, ", "), maxEcho)) + "\n"
	}
	coerced, err := json.Marshal(values)
	if err != nil {
		return warning, err
	}
	err = json.Unmarshal(coerced, args)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := strings.TrimPrefix(e.Field, "budget.") // the embedded struct is in the field's path
		err = fmt.Errorf("the argument %s, of type %s, cannot take this %s", name, schema[name].Type, e.Value)
	}
	return warning, err
}

// coerce converts value to the JSON Schema type that was wanted, where the meaning
// is clear. Some hosts send every argument as a string, and models write 5.0 for
// 5 and one item for a list. Any other value is returned unchanged.
func coerce(value gjson.Result, wanted string) any {
	if wanted == "string" && value.Type == gjson.Number {
		return value.Raw // digit by digit: AnyTXT's file IDs fit no number type
	}
	text := strings.TrimSpace(value.String())
	if wanted != "string" && (text == "" || text == "null") {
		return nil
	}
	switch {
	case wanted == "boolean" && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
		return strings.EqualFold(text, "true")
	case wanted == "integer":
		if n, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(n) {
			return int64(min(max(n, -maxInteger), maxInteger))
		}
	case wanted == "array" && value.Type == gjson.String:
		var list []string
		if json.Unmarshal([]byte(text), &list) != nil {
			return []string{value.Str}
		}
		return list
	}
	return json.RawMessage(value.Raw)
}

// A limit is a number of rows. As on the socket, a number is clamped and anything
// else means the default.
type limit int

func (l *limit) UnmarshalJSON(data []byte) error {
	if n, err := strconv.Atoi(string(data)); err == nil && n != 0 {
		*l = limit(min(max(n, 1), search.MaxLimit))
	}
	return nil
}
