//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A model stands in for an OpenAI-compatible one. It makes the call that a
// message from callTool asks for, and records what it is sent.
type model struct {
	URL string

	mu   sync.Mutex
	last turn
}

// A turn is what the model was last sent along with tools.
type turn struct {
	tools    []string
	messages string // the text of them all
	result   string // of the tool call
}

func newModel(t *testing.T) *model {
	m := new(model)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// take returns the last turn and forgets it.
func (m *model) take() turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := m.last
	m.last = turn{}
	return last
}

// callTool is the message that makes the model call a tool. It has no spaces or
// quotes, which some hosts would escape.
func callTool(name, arguments string) string { return fmt.Sprintf("CALL:%s:%x:", name, arguments) }

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct {
			Role    string
			Content any
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var now turn
	for _, tool := range request.Tools {
		now.tools = append(now.tools, tool.Function.Name)
	}
	for _, message := range request.Messages {
		if now.messages += fmt.Sprintln(message.Content); message.Role == "tool" {
			now.result = fmt.Sprint(message.Content)
		}
	}

	var call *toolCall
	if len(now.tools) > 0 { // a request with none is for the session's title
		m.mu.Lock()
		m.last = now
		m.mu.Unlock()
		if _, order, ok := strings.Cut(now.messages, "CALL:"); ok && now.result == "" {
			name, encoded, _ := strings.Cut(order, ":")
			call = &toolCall{name: name}
			_, _ = fmt.Sscanf(encoded, "%x:", &call.arguments)
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	chatReply(w, "call1", call)
}
