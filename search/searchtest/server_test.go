package searchtest

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestLimitRefillsAllAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Server
		s.Limit(10)
		for _, step := range []struct {
			after    time.Duration
			admitted int
		}{{0, 10}, {999 * time.Millisecond, 0}, {time.Millisecond, 10}, {time.Hour, 10}} {
			time.Sleep(step.after)
			before := s.Refused()
			for range 15 {
				s.admit()
			}
			if got := 15 - (s.Refused() - before); got != step.admitted {
				t.Errorf("after %v, %d of 15 got in, want %d", step.after, got, step.admitted)
			}
		}
	})
}

func TestFastCRWIsStrict(t *testing.T) {
	s := NewFastCRW()
	defer s.Close()
	for body, want := range map[string]int{
		`{"query":"x","tbs":null,"lang":"","other":1}`: 200,
		`{"query":""}`:                 400,
		`{"query":"x","limit":0}`:      400,
		`{"query":"x","limit":21}`:     400,
		`{"query":"x","lang":"en_US"}`: 400,
		`{"query":"x","tbs":""}`:       400,
		`{"query":"x"`:                 400,
	} {
		resp, err := http.Post(s.URL+"/v1/search", "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		if resp.StatusCode != want {
			t.Errorf("%s got %d, want %d", body, resp.StatusCode, want)
		}
	}
}
