package fetch

import (
	"encoding/json"
	"errors"
)

// maxListLength is several times the most rows that a search may ask for.
const maxListLength = 100

// Unmarshal is like [json.Unmarshal], but leaves a value of the wrong type
// unset, so that one odd row does not cost the others. The caller must
// therefore check that what it needs is there: a list is nil unless data had one.
// Invalid UTF-8 becomes U+FFFD.
func Unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}

// A List is a JSON array of which only the first 100 elements are decoded. Every
// array from a web engine should be one: as a plain slice, 4 MiB of empty objects takes
// hundreds of megabytes.
type List[T any] []T

// UnmarshalJSON skips nulls, and leaves l nil if data is not an array.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return nil
	}
	var first [maxListLength]*T // encoding/json discards what does not fit an array
	err := Unmarshal(data, &first)
	*l = List[T]{}
	for _, element := range first {
		if element != nil {
			*l = append(*l, *element)
		}
	}
	return err
}
