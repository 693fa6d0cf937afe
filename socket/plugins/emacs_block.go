package plugins

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// The lines around seekd's part of an init file.
const (
	blockPrefix = ";; seekd: "
	blockStart  = blockPrefix + "begin (seekd disconnect emacs removes this)"
	blockEnd    = blockPrefix + "end"
)

// An initFile gets a marked block that loads the library on first use.
type initFile struct{ path, libraryDir string }

func (f initFile) block() string {
	lines := []string{blockStart, "(add-to-list 'load-path " + quote(f.libraryDir) + ")"}
	for _, command := range []string{"seekd-search", "seekd-recall", "seekd-read"} {
		lines = append(lines, "(autoload '"+command+` "seekd" nil t)`)
	}
	return strings.Join(append(lines, `(autoload 'seekd-results "seekd")`, blockEnd), "\n")
}

func (f initFile) connect() (Plan, error) {
	plan, err := f.plan(func(text, newline string, start, end int) []byte {
		block := strings.ReplaceAll(f.block(), "\n", newline)
		switch {
		case start >= 0:
			return []byte(text[:start] + block + text[end:])
		case !exists(f.path):
			return []byte(emacsHeader + block + newline)
		case text == "" || strings.HasSuffix(text, newline):
			return []byte(text + block + newline)
		}
		return []byte(text + newline + block) // so that removing it leaves no last newline either
	})
	if err == nil && len(plan) > 0 && plan[0].Before != nil {
		err = f.checkSyntax()
	}
	if err != nil {
		return nil, &FileError{f.path, err, "add", f.block()}
	}
	return plan, nil
}

// emacsHeader starts a new init file. Emacs 31 warns about one without it.
const emacsHeader = ";; Made by seekd connect  -*- lexical-binding: t -*-\n"

func (f initFile) disconnect() (Plan, error) {
	plan, err := f.plan(func(text, newline string, start, end int) []byte {
		if start < 0 {
			return nil
		}
		before, after := text[:start], strings.TrimPrefix(text[end:], newline)
		if end == len(text) {
			before = strings.TrimSuffix(before, newline)
		}
		return []byte(before + after)
	})
	if err != nil {
		return nil, &FileError{f.path, err, "remove", f.block()}
	}
	return plan, nil
}

// plan has change rewrite the file, given where the block starts and ends, or
// -1. If change returns nil, the file stays as it is.
func (f initFile) plan(change func(text, newline string, start, end int) []byte) (Plan, error) {
	before, err := read(f.path)
	if err != nil {
		return nil, err
	}
	text, newline := string(before), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	} else if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		newline = "\r" // with mixed line ends, Emacs would take the old lines for one
	}
	start, end := strings.Index(text, blockStart), strings.Index(text, blockEnd)
	switch {
	case bytes.IndexByte(before, 0) >= 0:
		return nil, errors.New("it is not UTF-8 text")
	case (start < 0) != (end < 0) || end < start:
		return nil, errors.New("one of the two lines that mark seekd's part is missing")
	}
	if start >= 0 { // all of the two comments, or what is left of one would be read as Lisp
		start, end = len(strings.TrimRight(text[:start], ";")), end+strings.IndexAny(text[end:]+"\n", "\r\n")
	}
	after := change(text, newline, start, end)
	switch {
	case after == nil:
		return nil, nil
	case string(after) == emacsHeader:
		after = nil
	}
	plan, err := planUserFile(f.path, before, after)
	if err == nil && start >= 0 && f.hasUserLines(strings.Split(text[start:end], newline)) {
		return withCopy(plan, f.path, before)
	}
	return plan, err
}

// hasUserLines reports whether a block has a line that connect does not write.
func (f initFile) hasUserLines(block []string) bool {
	ours := strings.Split(f.block(), "\n")
	return slices.ContainsFunc(block, func(line string) bool { return !slices.Contains(ours, line) })
}

// checkSyntax has Emacs read the file, without running it: after an open
// parenthesis or string, the block would never be run.
func (f initFile) checkSyntax() error {
	if !onPath("emacs") {
		return nil
	}
	check := "(with-temp-buffer (insert-file-contents " + quote(f.path) + ") (emacs-lisp-mode)" +
		" (while (progn (forward-comment (buffer-size)) (not (eobp)))" +
		" (condition-case nil (read (current-buffer)) (error (kill-emacs 3)))))"
	_, err := run(context.Background(), []string{"emacs", "--quick", "--batch", "--eval", check})
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 3 {
		return errors.New("it does not read as Lisp; M-x check-parens may find the place")
	}
	return nil
}
