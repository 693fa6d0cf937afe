package main

import (
	"bytes"
	"os"
	"testing"

	"seekd/cmd/internal/rig"
)

// A call of a method by name, as a template makes, has the linker keep every exported
// method. With valkey-go's thousands, that nearly doubles the binary and slows each start.
func TestLinkerCanDropUnusedMethods(t *testing.T) {
	t.Parallel()
	binary, err := os.ReadFile(rig.Binary(t)) // it holds the name of each function that is linked
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(binary, []byte("valkey-go.NewClient")) || bytes.Contains(binary, []byte("cmds.Builder.Geoadd")) {
		t.Error("unused methods are linked; look for text/template, which cobra's Set…Template brings in")
	}
}
