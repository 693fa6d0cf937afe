package daemon

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"seekd/search"
	"seekd/socket"
)

// appendReply appends a [socket.Reply]. It is put together by hand around the
// entry's results, which are JSON already: encoding them is most of what a hit
// would cost.
func appendReply(b []byte, req *request, a *answer) []byte {
	b = append(b, `{"success":true,"engine":"`...)
	b = append(b, req.key.Engine...)
	b = append(b, `","cache":{"status":"`...)
	b = append(b, a.status...)
	b = append(b, `","fetchedAt":"`...)
	b = a.FetchedAt.UTC().AppendFormat(b, time.RFC3339)
	b = append(b, `","ageSeconds":`...)
	b = strconv.AppendInt(b, int64(a.Age/time.Second), 10)
	if a.status == socket.Similar {
		b = appendJSON(append(b, `,"query":`...), search.Plain(a.Query))
	}
	b = append(b, `},"data":{"results":`...)
	b = append(b, a.Results...)
	b = append(b, '}')
	if warnings := slices.Concat(req.warnings, a.Warnings, a.notes); len(warnings) > 0 {
		b = appendJSON(append(b, `,"warnings":`...), warnings)
	}
	return append(b, '}')
}

// appendJSON appends v, which must be of a type that JSON can hold.
func appendJSON(b []byte, v any) []byte {
	buf := bytes.NewBuffer(b)
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return buf.Bytes()[:buf.Len()-len("\n")]
}

// wireError returns err in the form of a reply.
func wireError(err error) *socket.Error {
	if failure, ok := errors.AsType[*socket.Error](err); ok {
		return failure
	}
	e := search.Classify(err, search.Internal)
	return &socket.Error{Code: e.Kind, Message: e.Message, UpstreamStatus: e.Status, RetryAfterSeconds: seconds(e.RetryAfter)}
}

// seconds rounds up, so that a caller who waits so long has waited enough.
func seconds(d time.Duration) int {
	return int(math.Ceil(d.Seconds()))
}
