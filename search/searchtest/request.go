package searchtest

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
)

// readJSON decodes a request's body, which must be declared as JSON. It reads to
// the end, for only then does a request's context notice that the client left.
func readJSON(r *http.Request, v any) error {
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/json" {
		return errors.New("the content type must be application/json")
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, 1<<20))
	if err != nil {
		return err
	}
	return json.Unmarshal(body, v)
}

// hasBearer reports whether r carries key, or no key is required.
func hasBearer(r *http.Request, key string) bool {
	return key == "" || r.Header.Get("Authorization") == "Bearer "+key
}
