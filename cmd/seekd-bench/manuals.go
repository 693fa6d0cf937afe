package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
)

// largePage is the size of HTML from which a page counts as large.
const largePage = 100_000

// manuals are Debian's manuals of Python, PostgreSQL and Apache, on a loopback server.
// Each page is a task: its path, and the first words of a paragraph in its middle.
type manuals struct {
	files             fs.FS
	mux               *http.ServeMux
	url               string
	all, small, large []task // in random order
	serial, requests  atomic.Int64
}

func (b *bench) serveManuals() *manuals {
	m := &manuals{files: os.DirFS(b.manualsDir), mux: http.NewServeMux()}
	m.mux.Handle("/", http.FileServerFS(m.files))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		m.mux.ServeHTTP(w, r)
	}))
	b.atEnd(server.Close)
	m.url = server.URL

	var paths []string
	check(fs.WalkDir(m.files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, ".html") && entry.Name() != "index.html" {
			paths = append(paths, path)
		}
		return err
	}))
	opening := regexp.MustCompile(`<p>\s*([A-Z][a-z]+(?: [a-z]+){4}) `)
	for _, i := range rand.New(rand.NewPCG(b.seed, 1)).Perm(len(paths)) {
		html := must(fs.ReadFile(m.files, paths[i]))
		if found := opening.FindAllSubmatch(html, -1); len(found) >= 3 {
			page := task{paths[i], string(found[len(found)/2][1])}
			m.all = append(m.all, page)
			if len(html) < largePage {
				m.small = append(m.small, page)
			} else {
				m.large = append(m.large, page)
			}
		}
	}
	require(len(m.small) >= 40 && len(m.large) >= 20, "%s has too few pages", b.manualsDir)
	return m
}

// unread returns tasks that read the pages, each time under URLs that no cache has.
func (m *manuals) unread(pages []task) func() []task {
	return func() (tasks []task) {
		for _, page := range pages {
			tasks = append(tasks, task{fmt.Sprintf("%s/%s?copy=%d", m.url, page.ask, m.serial.Add(1)), page.want})
		}
		return tasks
	}
}

// book serves PostgreSQL's pages as one, of about so much Markdown, as manuals are
// often published. It returns the path, and the pages that it is made of.
func (m *manuals) book(markdownSize int, read func(url string) []byte) (path string, pages []task) {
	html := "<!doctype html><title>The manual</title><main>"
	for _, page := range m.small {
		_, body, _ := strings.Cut(string(must(fs.ReadFile(m.files, page.ask))), "<hr /></div>")
		if body, _, found := strings.Cut(body, `<div class="navfooter">`); found && markdownSize > 0 {
			html, pages = html+body, append(pages, page)
			markdownSize -= len(read(m.unread([]task{page})()[0].ask))
		}
	}
	path = fmt.Sprintf("book%d.html", len(pages))
	m.mux.HandleFunc("/"+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, html) })
	return path, pages
}
