package anytxt

import (
	"fmt"
	"path"
	"strings"

	"seekd/search"
)

// namesInSummary is how many dropped files a summary names.
const namesInSummary = 5

// Summary says in one line what was found, what was dropped and how much more
// the index lists.
func (f *Found) Summary() string {
	summary := fmt.Sprintf("%s in %s", counted(len(f.Files), "file"), f.Folder)
	unverified := 0
	for _, file := range f.Files {
		if !file.Verified {
			unverified++
		}
	}
	if unverified > 0 {
		summary += fmt.Sprintf(", %d not verified", unverified)
	}
	if f.Dropped > 0 {
		summary += fmt.Sprintf("; dropped %s of the index (%s)", counted(f.Dropped, "false positive"), f.droppedNames())
	}
	if f.Total > len(f.Files)+f.Dropped {
		summary += fmt.Sprintf("; the index lists %d in all", f.Total)
	}
	return search.Plain(summary)
}

func (f *Found) droppedNames() string {
	var names []string
	for _, file := range f.DroppedFiles[:min(len(f.DroppedFiles), namesInSummary)] {
		names = append(names, baseName(file))
	}
	if more := f.Dropped - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

func baseName(file string) string { return path.Base(slashed(file)) }

// counted returns "1 file" or "2 files".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
