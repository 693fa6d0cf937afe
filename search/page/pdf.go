package page

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"

	"seekd/search"
)

// pdfText returns the text of a PDF, as poppler's pdftotext reads it.
func (f *Fetcher) pdfText(ctx context.Context, host string, pdf []byte) ([]byte, error) {
	if err := f.config.Limiter.pdf.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer f.config.Limiter.pdf.Release(1)

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := exec.CommandContext(ctx, "pdftotext", "-q", "-enc", "UTF-8", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	cmd.Env = []string{} // the daemon's may hold keys
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, search.Errorf(search.Unreadable, "%s: the page is a PDF; install poppler's pdftotext (poppler-utils) to read it, or %s", host, tryFastCRW)
	} else if err != nil {
		return nil, search.Errorf(search.Unreadable, "%s: the page is a PDF, and pdftotext cannot be run: %v", host, err)
	}
	text, readErr := io.ReadAll(io.LimitReader(stdout, MaxSize+1))
	if len(text) > MaxSize {
		cancel()
	}
	err = errors.Join(readErr, cmd.Wait())
	switch {
	case len(text) > MaxSize:
		return nil, tooLarge(host)
	case err != nil:
		return nil, search.Errorf(search.Unreadable, "%s: pdftotext cannot read the PDF (%v); it may be damaged or need a password", host, err)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, search.Errorf(search.Unreadable, "%s: the PDF has no text; it may be a scan, which needs OCR", host)
	}
	return text, nil
}
