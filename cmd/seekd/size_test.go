package main

import (
	"bytes"
	"os/exec"
	"testing"

	"seekd/cmd/internal/rig"
)

// A call of a method by name, as a template makes, has the linker keep every exported
// method. With valkey-go's thousands, that nearly doubles the binary and slows each start.
func TestLinkerCanDropUnusedMethods(t *testing.T) {
	symbols, err := exec.Command("go", "tool", "nm", rig.Binary(t)).Output()
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(symbols, []byte("valkey-go.NewClient")) || bytes.Contains(symbols, []byte("cmds.Builder.Geoadd")) {
		t.Error("unused methods are linked; look for text/template, which cobra's Set…Template brings in")
	}
}
